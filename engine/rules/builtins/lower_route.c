/* Asking a route the way. It repeats script/api/route_library.c. */
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"

typedef enum { ASK_DISTANCE, ASK_DIRECTION } Question;

/* The route's object, x, y, z -> distance, direction. Lanes may hold different routes. */
static bool run_find_way(Worker *worker, const Operands *operands, Mask lanes) {
    const Batch *batch = worker->batch;
    EACH_LANE (lane, lanes) {
        size_t object = (size_t)IN(0)[lane];
        size_t route = object < batch->object_route_count ? batch->object_routes[object] : NO_ROUTE;
        if (route == NO_ROUTE || !vec_is_finite(IN_VEC(1, lane))) return false;
        Way way = route_way(batch->world, route, IN_VEC(1, lane));
        OUT(0)[lane] = way.distance;
        for (int a = 0; a < 3; a++) OUT(1 + a)[lane] = way.direction.axis[a];
    }
    return true;
}
static const Routine ROUTINE_FIND_WAY = {"find_way", "nnnn", "nnnn", PINNED, run_find_way};

static void note_route(Compiler *c, size_t object, size_t route) {
    Compilation *result = c->result;
    while (result->object_routes.count <= object) PUSH(c, result->object_routes, NO_ROUTE);
    if (result->object_routes.items[object] == NO_ROUTE) PUSH(c, result->routes, route);
    result->object_routes.items[object] = route;
}

static Syms lower_ask(Compiler *c, Syms arguments, int question) {
    Sym owner = expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT)), pos = vector_argument(c, arguments, 1);
    Objects objects = reachable(c) ? candidates(c, owner) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++) {
        Thing thing = identify(c, objects.items[i]);
        if (thing.kind == THING_ROUTE) note_route(c, (size_t)objects.items[i], thing.index);
    }
    if (!reachable(c)) return (Syms){0};
    bool deep = c->world->space.dims == 3;
    Node *z = deep ? pos.part[PART_Z] : constant(c, 0);
    Node ask = {.op = OP_ROUTINE,
                .routine = &ROUTINE_FIND_WAY,
                .in = {owner.part[PART_X], pos.part[PART_X], pos.part[PART_Y], z}};
    Node **way = emit(c, ask)->out;
    check_below(c, c->graph.every, way[1], INFINITY); /* it can give up, so it must run even if unused */
    return one(c,
               question == ASK_DISTANCE ? sym_float(c, way[0]) : sym_vector(c, way[1], way[2], deep ? way[3] : NULL));
}

const Builtin ROUTE_BUILTINS[] = {
    {"Route.direction", lower_ask, ASK_DIRECTION},
    {"Route.distance", lower_ask, ASK_DISTANCE},
    {NULL},
};
