/* Finds the solid bodies that touch, and relaxes their overlaps by Jacobi rounds. Shares follow the mass splitting of
 * Tonge, Benevolenski and Voroshilov (2012), which keeps momentum and cannot diverge. */
#include "sim/motion/bodies.h"
#include "sim/motion/swept_move.h"

/* Only a heap on one spot has this many. Stopping there keeps its cost in line with its size. */
enum { MAX_OF_ITS_SIZE = 96, MAX_SMALLER = 4096, GRAIN = 256 };

/* As shares of the distance at which two bodies touch: an overlap too small to mend, and one worth another round. */
#define SLOP 0x1p-13F
#define TOLERANCE 0x1p-9F

/* Bodies on one point have no normal. Each pair gets a direction of its own, opposite for the two. */
static Vec parting_way(const Solver *solver, const Body *body, const Body *other) {
    const World *world = solver->world;
    double own = species_number(world_species(world, body->species), VAR_ID, body->row);
    double its = species_number(world_species(world, other->species), VAR_ID, other->row);
    Random random = {hash_combine(bits_of(MIN(own, its)), bits_of(MAX(own, its)))};
    return vec_scale(world_random_heading(world, &random), own < its ? 1 : -1);
}

static Status add_contact(const Solver *solver, Workspace *workspace, size_t index, uint32_t other_index) {
    Body *body = &solver->bodies.items[index];
    const Body *other = &solver->bodies.items[other_index];
    Vec gap = space_gap(&solver->world->space, body_position(body), body_position(other));
    double touch = body->radius + other->radius, square = vec_dot(gap, gap);
    if (!other->solid || square >= touch * touch * (CONTACT_MARGIN * CONTACT_MARGIN)) return STATUS_OK;
    Vec closing = vec_sub(body_velocity(solver, index), body_velocity(solver, other_index));
    double before = vec_length(vec_add_scaled(gap, closing, solver->world->dt));
    if (square < touch * touch * 1e-12) gap = vec_scale(parting_way(solver, body, other), touch * 1e-6);
    body->contacts++;
    return ARRAY_PUSH(
        workspace->contacts,
        (Contact){{(float)gap.x, (float)gap.y, (float)gap.z}, {(float)MIN(before, touch), (float)touch}, other_index});
}

/* Searches one body after another in every tier, so that each one's contacts lie together. */
Status contacts_find(Solver *solver, Workspace *workspace, size_t first, size_t count) {
    double center[3][PROBE_LANES] = {{0}}, reach[PROBE_LANES] = {0};
    LaneRow skip[PROBE_LANES];
    Probes probes = {0, {center[0], center[1], center[2]}, reach, skip};
    Body *bodies = solver->bodies.items + first;
    for (size_t i = 0; i < count; i++) {
        for (int a = 0; a < 3; a++) center[a][i] = bodies[i].pos[a];
        probes.lanes |= (uint64_t)bodies[i].solid << i;
    }
    for (int t = 0; t < TIERS; t++) {
        const Tier *tier = &solver->tiers[t];
        if (!tier->sources.count) continue;
        for (size_t i = 0; i < count; i++) {
            reach[i] = (bodies[i].radius + tier->widest) * CONTACT_MARGIN;
            skip[i] = first + i - tier->first < tier->sources.count ? (int64_t)(first + i - tier->first) : NO_ROW;
        }
        workspace->found[t].rows.count = 0;
        TRY(WIDEST_CALL(grid_collect)(&tier->grid, &probes, &workspace->found[t]));
    }
    for (size_t i = 0; i < count; i++) {
        bodies[i].first_contact = (uint32_t)workspace->contacts.count;
        bodies[i].worker = (uint16_t)(workspace - solver->workspaces);
        for (int t = 0; t < TIERS && bodies[i].solid; t++) {
            const Tier *tier = &solver->tiers[t];
            const Candidates *found = &workspace->found[t];
            if (!tier->sources.count) continue;
            size_t most = bodies[i].contacts + (first + i < tier->first ? MAX_SMALLER : MAX_OF_ITS_SIZE);
            for (uint32_t n = 0; n < found->count[i] && bodies[i].contacts < most; n++)
                TRY(add_contact(solver, workspace, first + i, tier->first + found->rows.items[found->begin[i] + n]));
        }
    }
    return STATUS_OK;
}

void shift_confine(const Solver *solver, const Body *body, Shift *shift) {
    float *by = shift->by;
    if (by[0] * by[0] + by[1] * by[1] + by[2] * by[2] <= body->room * body->room) return;
    Mover mover = {body_position(body), .radius = body->solid ? body->radius : 0};
    swept_move(solver->world, &mover, vec_of_floats(by));
    for (int a = 0; a < 3; a++) by[a] = (float)(mover.pos.axis[a] - body->pos[a]);
}

typedef struct {
    Solver *solver;
    Goal goal;
    atomic_bool unsettled;
} Round;

static void relax_bodies(void *context, size_t begin, size_t end, int worker) {
    Round *round = context;
    const Solver *solver = round->solver;
    const Shift *shifts = solver->shifts[0].items;
    bool unsettled = false;
    for (size_t i = begin; i < end; i++) {
        uint32_t index = solver->touching.items[i];
        const Body *body = &solver->bodies.items[index];
        const Contact *contact = solver->workspaces[body->worker].contacts.items + body->first_contact;
        Shift own = shifts[index];
        float x = 0, y = 0, z = 0, worst = 0;
        for (const Contact *last = contact + body->contacts; contact < last; contact++) {
            const Shift *other = &shifts[contact->other];
            float dx = contact->gap[0] + (other->by[0] - own.by[0]), dy = contact->gap[1] + (other->by[1] - own.by[1]);
            float dz = contact->gap[2] + (other->by[2] - own.by[2]), touch = contact->distances[GOAL_APART];
            float distance = sqrtf(dx * dx + dy * dy + dz * dz), depth = contact->distances[round->goal] - distance;
            float push = depth / (distance * (own.yield + other->yield));
            push = ((depth > touch * SLOP) & (distance > touch * 1e-7F)) ? push : 0;
            worst = MAX(worst, depth - touch * TOLERANCE);
            x += dx * push, y += dy * push, z += dz * push;
        }
        own.by[0] -= x * body->inverse_mass, own.by[1] -= y * body->inverse_mass, own.by[2] -= z * body->inverse_mass;
        shift_confine(solver, body, &own);
        solver->shifts[1].items[index] = own;
        unsettled |= worst > 0;
    }
    if (unsettled) round->unsettled = true;
}

void contacts_relax(Solver *solver, Goal goal, int most_rounds) {
    for (int i = 0; i < most_rounds; i++) {
        Round round = {solver, goal};
        pool_run(solver->world->runtime.pool, solver->touching.count, GRAIN, relax_bodies, &round);
        __typeof__(solver->pushes) done = solver->shifts[1];
        solver->shifts[1] = solver->shifts[0];
        solver->shifts[0] = done;
        if (!round.unsettled) return;
    }
}
