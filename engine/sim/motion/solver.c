#include "sim/motion/bodies.h"
#include "sim/motion/swept_move.h"

#include <string.h>

enum { GRAIN = 512, VELOCITY_ROUNDS = 4, PARTING_ROUNDS = 6 };

/* Readies a body that will move, or may be pushed. */
static Status enlist(Solver *solver, Workspace *workspace, uint32_t index) {
    Body *body = &solver->bodies.items[index];
    Shift *shift = &solver->shifts[0].items[index];
    float most = body->radius + fabsf(shift->by[0]) + fabsf(shift->by[1]) + fabsf(shift->by[2]);
    body->room =
        0.999F * (float)swept_move_room(solver->world, body_position(body), body->solid ? body->radius : 0, most);
    shift_confine(solver, body, shift);
    solver->shifts[1].items[index] = *shift;
    return body->contacts ? ARRAY_PUSH(workspace->touching, index) : STATUS_OK;
}

static Status sense_range(Solver *solver, Workspace *workspace, size_t begin, size_t end) {
    for (size_t first = begin; first < end; first += PROBE_LANES)
        TRY(contacts_find(solver, workspace, first, MIN(end - first, PROBE_LANES)));
    for (size_t i = begin; i < end; i++) {
        const Body *body = &solver->bodies.items[i];
        Shift still = {.yield = body->inverse_mass * (float)(MAX(body->contacts, 1) + 1) / 2};
        solver->shifts[0].items[i] = still;
    }
    TRY(steer_bodies(solver, workspace, begin, end - begin));
    Rows *moved = &workspace->moved;
    size_t first = moved->count;
    TRY(ARRAY_RESERVE(*moved, first + BODY_BLOCK));
    for (size_t i = begin; i < end; i++) {
        const float *by = solver->shifts[0].items[i].by;
        moved->items[moved->count] = (uint32_t)i;
        moved->count += (solver->bodies.items[i].contacts > 0) | (fabsf(by[0]) + fabsf(by[1]) + fabsf(by[2]) > 0);
    }
    for (size_t i = first; i < moved->count; i++) TRY(enlist(solver, workspace, moved->items[i]));
    return STATUS_OK;
}

static void sense(void *context, size_t begin, size_t end, int worker) {
    Solver *solver = context;
    if (sense_range(solver, &solver->workspaces[worker], begin, end) != STATUS_OK) solver->out_of_memory = true;
}

static Status move_rows(Rows *into, Rows *from) {
    TRY(ARRAY_RESERVE(*into, into->count + from->count));
    if (from->count) memcpy(into->items + into->count, from->items, from->count * sizeof *from->items);
    into->count += from->count;
    return STATUS_OK;
}

static Status sense_all(Solver *solver) {
    Workspace *end = solver->workspaces + solver->workers;
    for (Workspace *each = solver->workspaces; each < end; each++)
        each->contacts.count = each->moved.count = each->touching.count = 0;
    solver->out_of_memory = false;
    pool_run(solver->world->runtime.pool, solver->bodies.count, BODY_BLOCK, sense, solver);
    if (solver->out_of_memory) return FAIL_NO_MEMORY();
    solver->moved.count = solver->touching.count = 0;
    for (Workspace *each = solver->workspaces; each < end; each++) {
        TRY(move_rows(&solver->moved, &each->moved));
        TRY(move_rows(&solver->touching, &each->touching));
    }
    return STATUS_OK;
}

static void keep_pushes(void *context, size_t begin, size_t end, int worker) {
    Solver *solver = context;
    for (size_t i = begin; i < end; i++)
        solver->pushes.items[solver->touching.items[i]] = solver->shifts[0].items[solver->touching.items[i]];
}

static void apply_shifts(void *context, size_t begin, size_t end, int worker) {
    const Solver *solver = context;
    const World *world = solver->world;
    double per_second = 1 / world->dt;
    for (size_t i = begin; i < end; i++) {
        uint32_t index = solver->moved.items[i];
        const Body *body = &solver->bodies.items[index];
        Species *species = world_species(world, body->species);
        Vec shift = vec_of_floats(solver->shifts[0].items[index].by);
        Vec push = body->contacts ? vec_of_floats(solver->pushes.items[index].by) : shift;
        if (!isfinite(vec_dot(shift, shift) + vec_dot(push, push))) continue;
        Mover mover = mover_at(species, body->row);
        Vec vel = vec_add_scaled(mover.vel, push, per_second);
        double excess = vec_dot(vel, vel) / (species->max_speed * species->max_speed);
        vel = vec_scale(vel, 1 / sqrt(excess > 1 ? excess : 1));
        if (vec_dot(shift, shift) <= body->room * body->room)
            mover.pos = vec_add(mover.pos, shift);
        else
            swept_move(world, &mover, shift);
        mover.vel = vel;
        swept_move_arrive(world, species, body->row, &mover);
    }
}

static Status create(World *world) {
    Solver *solver = memory_new(1, sizeof *solver);
    if (!solver) return FAIL_NO_MEMORY();
    solver->world = world;
    solver->workers = pool_workers(world->runtime.pool);
    solver->workspaces = memory_new_aligned((size_t)solver->workers, sizeof *solver->workspaces);
    if (!solver->workspaces) {
        memory_free(solver);
        return FAIL_NO_MEMORY();
    }
    world->runtime.solver = solver;
    return STATUS_OK;
}

Status solver_run(World *world) {
    bool needed = false;
    for (size_t i = 0; i < world->species.count; i++)
        needed |= takes_part(&world_species(world, i)->body) && world_species(world, i)->rows;
    if (!needed) return STATUS_OK;
    if (!world->runtime.solver) TRY(create(world));
    Solver *solver = world->runtime.solver;
    TRY(bodies_gather(solver));
    TRY(sense_all(solver));
    contacts_relax(solver, GOAL_NO_NEARER, VELOCITY_ROUNDS);
    pool_run(world->runtime.pool, solver->touching.count, 8 * GRAIN, keep_pushes, solver);
    contacts_relax(solver, GOAL_APART, PARTING_ROUNDS);
    pool_run(world->runtime.pool, solver->moved.count, GRAIN, apply_shifts, solver);
    return STATUS_OK;
}

void solver_destroy(Solver *solver) {
    if (!solver) return;
    for (Tier *tier = solver->tiers; tier < solver->tiers + TIERS; tier++) {
        grid_free(&tier->grid);
        for (size_t i = 0; i < COUNT_OF(tier->columns); i++) ARRAY_FREE(tier->columns[i]);
        ARRAY_FREE(tier->sources);
    }
    for (Workspace *each = solver->workspaces; each < solver->workspaces + solver->workers; each++) {
        ARRAY_FREE(each->contacts);
        ARRAY_FREE(each->touching);
        ARRAY_FREE(each->moved);
        ARRAY_FREE(each->ahead);
        for (int t = 0; t < TIERS; t++) ARRAY_FREE(each->found[t].rows);
    }
    for (int a = 0; a < 3; a++) ARRAY_FREE(solver->velocity[a]);
    for (int i = 0; i < 2; i++) ARRAY_FREE(solver->shifts[i]);
    ARRAY_FREE(solver->bodies);
    ARRAY_FREE(solver->radius);
    ARRAY_FREE(solver->pushes);
    ARRAY_FREE(solver->touching);
    ARRAY_FREE(solver->moved);
    memory_free(solver->workspaces);
    memory_free(solver);
}
