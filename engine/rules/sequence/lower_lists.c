/* A loop in sequence goes through those who lived when it began, with the ways to them as they then were, and skips
 * any who have died since. Only code that kills or moves their species needs to take care of that. */
#include "rules/builtins/lower_search.h"
#include "rules/builtins/lowerings.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"

static Sym row_lives(Compiler *c, size_t species, Node *row) {
    Node *lives = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_LIVES, .b = (int)species, .in = {row}});
    return sym_boolean(c, compare(c, OP_EQUAL, lives, constant(c, 1)));
}

Node *is_alive_now(Compiler *c, Sym agent) {
    Node *gone = negation(c, is_present(c, agent));
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, gone)) case_leave(c, &cases, one(c, sym_boolean(c, c->graph.none)));
    EACH_SPECIES (c, &cases, agent.part[PART_Y], species)
        case_leave(c, &cases, one(c, row_lives(c, species, agent.part[PART_X])));
    return is_kind(c, nth(c, cases_end(c, &cases), 0), KINDS(KIND_TRUE));
}

Sym count_living(Compiler *c, Sym owner) {
    Node *number = species_number_of(c, owner);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, number, species) {
        Node *count = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_LIVING, .b = (int)species});
        case_leave(c, &cases, one(c, sym_integer(c, count, false)));
    }
    return nth(c, cases_end(c, &cases), 0);
}

static bool keeps_offsets(const Compiler *c, const Iterator *iterator, size_t species) {
    return iterator->kind == ITERATE_NEIGHBORS && c->sequence->moved & species_bit(species);
}

void fill_list_now(Compiler *c, const Iterator *iterator, Node routine) {
    routine.a = iterator->list;
    emit(c, routine);
    if (keeps_offsets(c, iterator, (size_t)routine.b))
        emit(c, (Node){.op = OP_ROUTINE,
                       .routine = &ROUTINE_KEEP_OFFSETS,
                       .a = iterator->list,
                       .b = routine.b,
                       .in = {routine.in[0], routine.in[1], routine.in[2]}});
}

Syms visit_listed(Compiler *c, const Iterator *iterator, size_t species, Node *row) {
    Sym way = sym_nil(c);
    if (keeps_offsets(c, iterator, species)) {
        Node **kept =
            emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_KEPT_OFFSET, .a = iterator->list, .in = {row}})->out;
        way = sym_vector(c, kept[0], kept[1], c->world->space.dims == 3 ? kept[2] : NULL);
    } else if (iterator->kind == ITERATE_NEIGHBORS) {
        way = offset_to(c, species, row, iterator->center, constant(c, 0), -1).items[0];
    }
    bool may_die = c->sequence->killed & species_bit(species);
    return two(c, way, may_die ? row_lives(c, species, row) : sym_boolean(c, c->graph.every));
}

Syms lower_shuffled(Compiler *c, Syms arguments) {
    if (!c->sequence) return one(c, cannot_compile(c, "Species.shuffled"));
    Syms listed = lower_all(c, arguments);
    int list = c->iterators.items[listed.items[0].number].list;
    if (reachable(c))
        set_draws(
            c, emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_SHUFFLE_LIST, .a = list, .in = {draws_so_far(c)}}));
    return listed;
}

Syms lower_free_cell(Compiler *c, Syms arguments) {
    if (!c->sequence) return one(c, cannot_compile(c, "world.free_cell"));
    expect_table(c, nth(c, arguments, 0));
    Sym near = sym_vector(c, NULL, NULL, NULL);
    Node *radius = constant(c, INFINITY);
    if (usable(c, nth(c, arguments, 1)).type.kinds != KINDS(KIND_NIL)) {
        check_below(c, c->graph.every, vector_argument(c, arguments, 1).part[PART_Z], INFINITY);
        near = placed_in_world(c, arguments.items[1]);
        radius = number_argument(c, arguments, 2);
        give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, 0), radius));
    }
    if (!reachable(c)) return (Syms){0};
    Node pick = {.op = OP_ROUTINE,
                 .routine = &ROUTINE_FREE_CELL,
                 .in = {near.part[PART_X], near.part[PART_Y], near.part[PART_Z], radius, draws_so_far(c)}};
    Node **found = emit(c, pick)->out;
    set_draws(c, found[4]);
    Sym cell = sym_vector(c, found[0], found[1], c->world->space.dims == 3 ? found[2] : NULL);
    return one(c, sym_select(c, compare(c, OP_EQUAL, found[3], constant(c, 1)), cell, sym_nil(c)));
}
