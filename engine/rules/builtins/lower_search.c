#include "rules/builtins/lower_search.h"

#include "base/maths.h"
#include "rules/builtins/lower_agent.h"
#include "rules/builtins/lowerings.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/masks.h"
#include "rules/front/outside.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/routines.h"

#include <string.h>

Node *species_number_of(Compiler *c, Sym value) {
    value = expect(c, value, KINDS(KIND_OBJECT));
    Node *number = NULL;
    Objects objects = reachable(c) ? candidates(c, value) : (Objects){0};
    for (size_t i = 0; i < objects.count; i++) {
        Thing thing = identify(c, objects.items[i]);
        Node *chosen = compare(c, OP_EQUAL, value.part[PART_X], constant(c, objects.items[i]));
        if (thing.kind != THING_SPECIES)
            give_up_if(c, chosen);
        else
            number = number ? ir_select(c, chosen, constant(c, (double)thing.index), number)
                            : constant(c, (double)thing.index);
    }
    return number ? number : constant(c, 0);
}

typedef struct {
    Sym agent, center;
    Node *radius, *species;
    bool from_place; /* there is no agent to leave out */
} Query;

static Query read_query(Compiler *c, Syms arguments) {
    Query query = {.agent = expect_present(c, nth(c, arguments, 0))};
    query.radius = number_argument(c, arguments, 1);
    give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, 0), query.radius));
    Sym named = usable(c, nth(c, arguments, 2));
    Cases cases = cases_begin(c);
    if (case_enter(c, &cases, is_kind(c, named, KINDS(KIND_NIL))))
        case_leave(c, &cases, one(c, sym_float(c, query.agent.part[PART_Y])));
    if (case_enter(c, &cases, c->graph.every))
        case_leave(c, &cases, one(c, sym_float(c, species_number_of(c, narrowed(named, ~KINDS(KIND_NIL))))));
    query.species = nth(c, cases_end(c, &cases), 0).part[PART_X];
    query.center = agent_position(c, query.agent);
    return query;
}

static Node probe(Compiler *c, const Query *query, size_t species, const Routine *routine) {
    Node *skip = constant(c, double_of(NO_ROW));
    if (!query->from_place) {
        Node *same_species = compare(c, OP_EQUAL, query->agent.part[PART_Y], constant(c, (double)species));
        skip = ir_select(c, same_species, query->agent.part[PART_X], skip);
    }
    Node *const *center = query->center.part + PART_X;
    return (Node){.op = OP_ROUTINE,
                  .routine = routine,
                  .b = (int)species,
                  .in = {center[0], center[1], center[2], query->radius, skip}};
}

static bool may_find_self(const Query *query) { return query->from_place || query->agent.part[PART_X]->op != OP_ROW; }

/* An earlier search from the same places, whose list this one can use if the radii turn out alike. */
static int list_to_share(Compiler *c, const Node *search) {
    for (size_t i = c->searches.count; i-- > 0;) {
        const Node *earlier = c->searches.items[i];
        if (earlier->b == search->b && memcmp(earlier->in, search->in, 3 * sizeof(Node *)) == 0 &&
            earlier->in[4] == search->in[4] && !earlier->scope->closed && implies(c, c->graph.mask, earlier->when))
            return earlier->a;
    }
    return -1;
}

static Iterator open_list(Compiler *c, IteratorKind kind, Node *species) {
    Iterator iterator = {.kind = kind, .scope = c->graph.scope, .list = c->graph.lists++, .species = species};
    if (!c->sequence) emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_OPEN_LIST, .a = iterator.list});
    return iterator;
}

static Syms iterator_result(Compiler *c, Iterator iterator) {
    return one(c, sym_special(c, KIND_ITERATOR, PUSH(c, c->iterators, iterator)));
}

static double square_limit(double radius, double unused) { return maths_square_limit(radius); }

/* NULL if all are wanted. */
static Node *how_many(Compiler *c, Syms arguments) {
    if (nth(c, arguments, 3).type.kinds == KINDS(KIND_NIL)) return NULL;
    if (nth(c, arguments, 3).type.kinds & KINDS(KIND_NIL)) refuse(c, "the number of neighbours is sometimes nil");
    Node *most = number_argument(c, arguments, 3);
    give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, 0), most));
    return most;
}

static Syms list_found(Compiler *c, Query query, Node *most) {
    bool shared = !most && is_constant(query.species);
    if (!reachable(c)) return (Syms){0};
    Iterator iterator = open_list(c, ITERATE_NEIGHBORS, query.species);
    iterator.limit = apply(c, NAMED(square_limit), query.radius, query.radius);
    iterator.maybe_self = may_find_self(&query);
    memcpy(iterator.center, query.center.part + PART_X, sizeof iterator.center);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, query.species, species) {
        Node search = probe(c, &query, species, most ? &ROUTINE_SEARCH_FEW : &ROUTINE_SEARCH);
        search.in[5] = most;
        search.a = iterator.list;
        search.number = shared ? list_to_share(c, &search) : -1;
        if (c->sequence) {
            search.routine = most ? &ROUTINE_LIST_FEW : &ROUTINE_LIST_WITHIN;
            fill_list_now(c, &iterator, search);
        } else {
            Node *added = emit(c, search);
            if (shared) PUSH(c, c->searches, added);
        }
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
    return iterator_result(c, iterator);
}

Syms lower_neighbors(Compiler *c, Syms arguments) {
    Query query = read_query(c, arguments);
    return list_found(c, query, how_many(c, arguments));
}

Syms lower_near(Compiler *c, Syms arguments) {
    Query query = {.species = species_number_of(c, nth(c, arguments, 0)), .from_place = true};
    query.center = placed_in_world(c, nth(c, arguments, 1));
    query.radius = number_argument(c, arguments, 2);
    give_up_unless(c, compare(c, OP_LESS_EQUAL, constant(c, 0), query.radius));
    return list_found(c, query, NULL);
}

Syms lower_all(Compiler *c, Syms arguments) {
    Iterator iterator = open_list(c, ITERATE_ALL, species_number_of(c, nth(c, arguments, 0)));
    iterator.maybe_self = c->result->needs_slots = true;
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, iterator.species, species) {
        emit(c, (Node){.op = OP_ROUTINE,
                       .routine = c->sequence ? &ROUTINE_LIST_LIVING : &ROUTINE_LIST_ALL,
                       .a = iterator.list,
                       .b = (int)species});
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
    return iterator_result(c, iterator);
}

Syms lower_at(Compiler *c, Syms arguments) {
    Node *number = species_number_of(c, nth(c, arguments, 0));
    Sym pos = position_argument(c, arguments, 1);
    if (!reachable(c)) return (Syms){0};
    Iterator iterator = open_list(c, ITERATE_ALL, number);
    iterator.maybe_self = true;
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, number, species) {
        emit(c, (Node){.op = OP_ROUTINE,
                       .routine = c->sequence ? &ROUTINE_LIST_AT : &ROUTINE_SEARCH_CELL,
                       .a = iterator.list,
                       .b = (int)species,
                       .in = {pos.part[PART_X], pos.part[PART_Y], pos.part[PART_Z]}});
        case_leave(c, &cases, (Syms){0});
    }
    cases_end(c, &cases);
    return iterator_result(c, iterator);
}

Syms offset_to(Compiler *c, size_t species, Node *row, Node *const center[3], Node *limit, int list) {
    Node *offset = emit(c, (Node){.op = OP_OFFSET,
                                  .a = (int)species,
                                  .b = list,
                                  .in = {safe_row(c, row, species), center[0], center[1], center[2], limit}});
    Node *z = c->world->space.dims == 3 ? offset->out[3] : NULL;
    return two(c, sym_vector(c, offset->out[1], offset->out[2], z), sym_boolean(c, offset));
}

Syms iterate_agents(Compiler *c, const Iterator *iterator, Node **more, Node **inside) {
    int only = is_constant(iterator->species) ? (int)iterator->species->number : -1;
    *more = emit(c, (Node){.op = OP_NEXT, .a = iterator->list, .b = only});
    Node *row = (*more)->out[1], *outer = c->graph.mask;
    Sym agent = sym_agent(c, row, iterator->species, iterator->maybe_self);
    if (iterator->kind == ITERATE_ALL && !c->sequence) return one(c, agent);

    c->graph.mask = *more;
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, iterator->species, species)
        case_leave(c, &cases,
                   c->sequence ? visit_listed(c, iterator, species, row)
                               : offset_to(c, species, row, iterator->center, iterator->limit, iterator->list));
    Syms found = cases_end(c, &cases);
    *inside = is_kind(c, nth(c, found, 1), KINDS(KIND_TRUE));
    c->graph.mask = outer;
    return two(c, agent, nth(c, found, 0));
}

Syms first_listed(Compiler *c, Iterator *iterator) {
    bool lists_agents = iterator->kind == ITERATE_ALL || iterator->kind == ITERATE_NEIGHBORS;
    if (!c->sequence || !lists_agents || iterator->used || iterator->scope != c->graph.scope)
        refuse(c, "it calls an iterator outside of a for loop");
    if (!reachable(c)) return (Syms){0};
    iterator->used = true;
    Node *more, *inside = c->graph.every;
    Syms found = iterate_agents(c, iterator, &more, &inside);
    give_up_if(c, except(c, more, inside));
    Cases cases = cases_begin(c);
    found.count = iterator->kind == ITERATE_ALL ? 1 : 2;
    if (case_enter(c, &cases, more)) case_leave(c, &cases, found);
    if (case_enter(c, &cases, c->graph.every)) case_leave(c, &cases, (Syms){0});
    return cases_end(c, &cases);
}

static Syms nearest_of_species(Compiler *c, const Query *query, size_t species) {
    Node search = probe(c, query, species, c->sequence ? &ROUTINE_NEAREST_NOW : &ROUTINE_NEAREST);
    Node *row = emit(c, search), *found = compare(c, OP_EQUAL, row->out[1], constant(c, 1)), *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, found);
    Sym offset = offset_to(c, species, row, query->center.part + PART_X, constant(c, 0), -1).items[0];
    c->graph.mask = outer;
    Sym agent = sym_agent(c, row, constant(c, (double)species), may_find_self(query));
    agent = sym_select(c, found, agent, sym_nil(c));
    return two(c, agent, sym_select(c, found, offset, sym_nil(c)));
}

Syms lower_nearest(Compiler *c, Syms arguments) {
    Query query = read_query(c, arguments);
    Cases cases = cases_begin(c);
    EACH_SPECIES (c, &cases, query.species, species) case_leave(c, &cases, nearest_of_species(c, &query, species));
    return cases_end(c, &cases);
}
