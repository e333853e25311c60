/* Turns what each body sees ahead into its first shift. */
#include "sim/motion/avoidance.h"
#include "sim/motion/bodies.h"

typedef struct {
    float change[3];
    float fastest; /* the greatest squared speed among those that it avoids, or negative if there are none */
} Steer;

/* The encounters of a block of bodies, judged whenever there are enough. */
typedef struct {
    Encounters list;
    struct {
        Steer *steer;
        float share, square_speed;
    } notes[ENCOUNTERS];
} Queue;

static void settle(Queue *queue) {
    Encounters *list = &queue->list;
    WIDE_CALL(encounters_judge)(list);
    for (size_t i = 0; i < list->count; i++) {
        Steer *steer = queue->notes[i].steer;
        for (int a = 0; a < 3; a++) steer->change[a] += list->correction[a][i] * queue->notes[i].share;
        float square_speed = list->time[i] < 0 ? -1 : queue->notes[i].square_speed;
        steer->fastest = MAX(steer->fastest, square_speed);
    }
    list->count = 0;
}

static inline void note(Queue *queue, Steer *steer, float share, Vec other_vel) {
    size_t i = queue->list.count - 1;
    queue->notes[i].steer = steer;
    queue->notes[i].share = share;
    queue->notes[i].square_speed = (float)vec_dot(other_vel, other_vel);
    if (queue->list.count == ENCOUNTERS) settle(queue);
}

static void look(const Solver *solver, size_t index, const uint32_t *others, size_t count, Queue *queue, Steer *steer) {
    const World *world = solver->world;
    const Body *body = &solver->bodies.items[index];
    Looker looker = looker_at(world_species(world, body->species), body->row, body_velocity(solver, index));
    Vec pos = body_position(body);
    if (world->obstacles.list.count && encounters_add_obstacle(&queue->list, &looker, world, pos, body->radius))
        note(queue, steer, 1, vec(0, 0, 0));
    for (size_t i = 0; i < count; i++) {
        const Body *other = &solver->bodies.items[others[i]];
        Vec vel = body_velocity(solver, others[i]);
        encounters_add(&queue->list, &looker, space_gap(&world->space, pos, body_position(other)), vel,
                       body->radius + other->radius);
        note(queue, steer, avoidance_share(body->inverse_mass, other->inverse_mass, other->avoids), vel);
    }
}

/* Sidestepping adds energy, so it may leave a body no faster than it was, or than those it avoids. */
static void shift_by(const Solver *solver, size_t index, const Steer *steer, Shift *shift) {
    float limit = (float)world_species(solver->world, solver->bodies.items[index].species)->max_speed;
    float vel[3], before = 0, after = 0;
    for (int a = 0; a < 3; a++) {
        vel[a] = solver->velocity[a].items[index];
        before += vel[a] * vel[a];
        after += (vel[a] + steer->change[a]) * (vel[a] + steer->change[a]);
    }
    float most = MIN(MAX(before, steer->fastest), limit * limit);
    float scale = sqrtf(after > most ? most / after : 1), dt = (float)solver->world->dt;
    for (int a = 0; a < 3; a++) shift->by[a] = ((vel[a] + steer->change[a]) * scale - vel[a]) * dt;
}

Status steer_bodies(Solver *solver, Workspace *workspace, size_t first, size_t count) {
    Steer steers[BODY_BLOCK];
    uint32_t lookers[BODY_BLOCK], ends[BODY_BLOCK];
    size_t looking = 0;
    for (size_t i = first; i < first + count; i++) {
        lookers[looking] = (uint32_t)i;
        looking += solver->bodies.items[i].looks;
    }
    if (!looking) return STATUS_OK;
    TRY(WIDE_CALL(look_ahead)(solver, lookers, looking, &workspace->ahead, ends));
    Queue queue = {0};
    for (size_t i = 0, begin = 0; i < looking; begin = ends[i++]) {
        steers[i] = (Steer){.fastest = -1};
        look(solver, lookers[i], workspace->ahead.items + begin, ends[i] - begin, &queue, &steers[i]);
    }
    settle(&queue);
    for (size_t i = 0; i < looking; i++)
        if (steers[i].fastest >= 0) shift_by(solver, lookers[i], &steers[i], &solver->shifts[0].items[lookers[i]]);
    return STATUS_OK;
}
