/* Rays, the nearest obstacle, and whether a place is blocked. */
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lower_vec.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/runtime/worker.h"

static void write_hit(const Operands *operands, size_t lane, Hit hit) {
    OUT(0)[lane] = hit.id ? hit.distance : -1;
    for (int a = 0; a < 3; a++) OUT(1 + a)[lane] = hit.normal.axis[a];
}

/* from, reach, direction -> the distance or -1, and the normal */
static bool run_cast(Worker *worker, const Operands *operands, Mask lanes) {
    const Obstacles *obstacles = &worker->batch->world->obstacles;
    EACH_LANE (lane, lanes)
        write_hit(operands, lane, obstacles_cast(obstacles, IN_VEC(0, lane), IN_VEC(4, lane), IN(3)[lane], 0));
    return true;
}
static const Routine ROUTINE_CAST = {"cast", "nnnnnnn", "nnnn", PINNED, run_cast};

/* from, reach -> the distance or -1, and the direction */
static bool run_nearest_obstacle(Worker *worker, const Operands *operands, Mask lanes) {
    const Obstacles *obstacles = &worker->batch->world->obstacles;
    EACH_LANE (lane, lanes)
        write_hit(operands, lane, hit_facing(obstacles_nearest(obstacles, IN_VEC(0, lane), IN(3)[lane])));
    return true;
}
static const Routine ROUTINE_NEAREST_OBSTACLE = {"nearest_obstacle", "nnnn", "nnnn", PINNED, run_nearest_obstacle};

static bool run_blocked(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) OUT(0)[lane] = world_is_blocked(worker->batch->world, IN_VEC(0, lane));
    return true;
}
static const Routine ROUTINE_BLOCKED = {"blocked", "nnn", "n", PINNED, run_blocked};

static Sym finite_vector_argument(Compiler *c, Syms arguments, int n) {
    Sym v = vector_argument(c, arguments, n);
    check_below(c, c->graph.every, vector_dot(c, v, v), INFINITY);
    return v;
}

static Syms lower_sense(Compiler *c, Syms arguments, int is_ray) {
    Sym from = agent_position(c, expect_present(c, nth(c, arguments, 0)));
    Node *reach = optional_number(c, arguments, 1 + is_ray, INFINITY);
    give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, 0), reach));
    Node sense = {.op = OP_ROUTINE,
                  .routine = is_ray ? &ROUTINE_CAST : &ROUTINE_NEAREST_OBSTACLE,
                  .in = {from.part[PART_X], from.part[PART_Y], from.part[PART_Z], reach}};
    if (is_ray) {
        Sym direction = finite_vector_argument(c, arguments, 1);
        for (int a = 0; a < 3; a++) sense.in[4 + a] = direction.part[PART_X + a];
    }
    if (!reachable(c)) return (Syms){0};
    Node *hit = emit(c, sense), *found = compare(c, OP_LESS_EQUAL, constant(c, 0), hit);
    Sym way = sym_vector(c, hit->out[1], hit->out[2], c->world->space.dims == 3 ? hit->out[3] : NULL);
    return two(c, sym_select(c, found, sym_float(c, hit), sym_nil(c)), sym_select(c, found, way, sym_nil(c)));
}

static Syms lower_blocked(Compiler *c, Syms arguments, int unused) {
    expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT));
    Sym pos = finite_vector_argument(c, arguments, 1);
    if (!reachable(c)) return (Syms){0};
    Node *blocked = emit(c, (Node){.op = OP_ROUTINE,
                                   .routine = &ROUTINE_BLOCKED,
                                   .in = {pos.part[PART_X], pos.part[PART_Y], pos.part[PART_Z]}});
    return one(c, sym_boolean(c, compare(c, OP_EQUAL, blocked, constant(c, 1))));
}

const Builtin OBSTACLE_BUILTINS[] = {
    {"agent.cast", lower_sense, true},
    {"agent.nearest_obstacle", lower_sense, false},
    {"world.blocked", lower_blocked},
    {NULL},
};
