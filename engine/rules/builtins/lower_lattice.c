#include "rules/builtins/lower_lattice.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/runtime/worker.h"
#include "sim/query/neighborhood.h"

/* As neighborhood_of does. */
static void bound_neighborhood(Compiler *c, Iterator *iterator, Sym pos, Node *radius) {
    const Space *space = &c->world->space;
    Node *steps = unary(c, OP_FLOOR, radius);
    pos = placed_in_world(c, pos);
    for (int a = 0; a < 3; a++) iterator->center[a] = iterator->low[a] = iterator->high[a] = constant(c, 0);
    for (int a = 0; a < space->dims; a++) {
        Node *last = constant(c, cells_along(space, a) - 1);
        Node *index = binary(c, OP_MIN, unary(c, OP_FLOOR, pos.part[PART_X + a]), last);
        Node *before = space->wraps[a] ? constant(c, floor(last->number / 2))
                                       : binary(c, OP_SUBTRACT, index, constant(c, floor(c->world->origin.axis[a])));
        iterator->center[a] = binary(c, OP_ADD, index, constant(c, 0.5));
        iterator->low[a] = unary(c, OP_NEGATE, binary(c, OP_MIN, steps, before));
        iterator->high[a] = binary(c, OP_MIN, steps, binary(c, OP_SUBTRACT, last, space->wraps[a] ? before : index));
    }
}

static Node *is_shape(Compiler *c, Sym shape, NeighborhoodShape which) {
    return equal(c, shape, sym_constant(c, string_value(c, NEIGHBORHOOD_NAMES[which])));
}

Syms lower_cells_around(Compiler *c, Syms arguments) {
    expect_table(c, nth(c, arguments, 0));
    Sym pos = position_argument(c, arguments, 1);
    Node *radius = optional_number(c, arguments, 2, 1);
    expect_in_range(c, radius, (Range)RANGE_DISTANCE);
    Sym shape = expect(c, nth(c, arguments, 3), KINDS(KIND_NIL) | KINDS(KIND_STRING));
    if (!reachable(c)) return (Syms){0};
    Node *diamond = is_shape(c, shape, NEIGHBORHOOD_DIAMOND), *square = is_shape(c, shape, NEIGHBORHOOD_SQUARE);
    give_up_unless(c, mask_or(c, is_kind(c, shape, KINDS(KIND_NIL)), mask_or(c, diamond, square)));

    Iterator iterator = {.kind = ITERATE_CELLS, .scope = c->graph.scope};
    iterator.limit = ir_select(c, diamond, radius, constant(c, INFINITY));
    bound_neighborhood(c, &iterator, pos, radius);
    return one(c, sym_special(c, KIND_ITERATOR, PUSH(c, c->iterators, iterator)));
}

Sym cells_start(Compiler *c, const Iterator *iterator) {
    return sym_vector(c, binary(c, OP_SUBTRACT, iterator->low[0], constant(c, 1)), iterator->low[1], iterator->low[2]);
}

static Node *wrapped(Compiler *c, Node *x, double count) {
    Node *beyond = ir_select(c, compare(c, OP_LESS, constant(c, count), x), constant(c, -count), constant(c, 0));
    return binary(c, OP_ADD, x, ir_select(c, compare(c, OP_LESS, x, constant(c, 0)), constant(c, count), beyond));
}

/* As neighborhood_next does. */
Syms iterate_cells(Compiler *c, const Iterator *iterator, Sym *offset, Node **more, Node **inside) {
    const Space *space = &c->world->space;
    Node *carry = c->graph.every, *steps = NULL, *moved[3] = {0}, *cell[3] = {0};
    for (int a = 0; a < space->dims; a++) {
        Node *x = binary(c, OP_ADD, offset->part[PART_X + a], ir_select(c, carry, constant(c, 1), constant(c, 0)));
        carry = compare(c, OP_LESS, iterator->high[a], x);
        moved[a] = ir_select(c, carry, iterator->low[a], x);
        steps = a ? binary(c, OP_ADD, steps, unary(c, OP_ABS, moved[a])) : unary(c, OP_ABS, moved[a]);
        cell[a] = binary(c, OP_ADD, iterator->center[a], moved[a]);
        if (space->wraps[a]) cell[a] = wrapped(c, cell[a], cells_along(space, a));
        cell[a]->is_finite = true;
    }
    *offset = sym_vector(c, moved[0], moved[1], moved[2]);
    *more = negation(c, carry);
    *inside = compare(c, OP_LESS, constant(c, 0), steps);
    if (!is_constant(iterator->limit) || iterator->limit->number < INFINITY)
        *inside = mask_and(c, *inside, compare(c, OP_LESS_EQUAL, steps, iterator->limit));
    return one(c, sym_vector(c, cell[0], cell[1], cell[2]));
}

/* a value -> how many cells of field a hold it. A worker counts each value once. */
static bool run_field_count(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        MapKey key = map_key(operands->a, KIND_FLOAT, IN(0)[lane]);
        Value count = value_map_get(&worker->answers, key);
        if (count.kind == KIND_NIL) {
            count =
                value_of(KIND_FLOAT, field_count(world_field(worker->batch->world, (size_t)operands->a), IN(0)[lane]));
            if (worker_must_stop(worker) || value_map_set(&worker->answers, key, count) != STATUS_OK) return false;
        }
        OUT(0)[lane] = count.x;
    }
    return true;
}
static const Routine ROUTINE_FIELD_COUNT = {"field_count", "n", "n", PINNED, run_field_count};

/* The same in sequence, where the answer may change. */
static bool run_field_count_now(Worker *worker, const Operands *operands, Mask lanes) {
    *OUT(0) = field_count(world_field(worker->batch->world, (size_t)operands->a), *IN(0));
    return true;
}
static const Routine ROUTINE_FIELD_COUNT_NOW = {"field_count_now", "n", "n", PINNED, run_field_count_now};

Syms lower_field_count(Compiler *c, Syms arguments) {
    Sym owner = expect(c, nth(c, arguments, 0), KINDS(KIND_OBJECT));
    Node count = {.op = OP_ROUTINE,
                  .routine = c->sequence ? &ROUTINE_FIELD_COUNT_NOW : &ROUTINE_FIELD_COUNT,
                  .in = {number_argument(c, arguments, 1)}};
    Objects objects = reachable(c) ? candidates(c, owner) : (Objects){0};
    Cases cases = cases_begin(c);
    for (size_t i = 0; i < objects.count; i++) {
        Thing thing = identify(c, objects.items[i]);
        count.a = (int)thing.index;
        if (case_enter(c, &cases, case_mask(c, owner.part[PART_X], objects.items[i], i, objects.count)))
            case_leave(c, &cases,
                       one(c, thing.kind == THING_FIELD ? sym_integer(c, emit(c, count), false) : abandon(c)));
    }
    return cases_end(c, &cases);
}
