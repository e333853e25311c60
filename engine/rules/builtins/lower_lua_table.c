#include "rules/builtins/lower_lua_table.h"

#include "rules/builtins/lower_agent.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/masks.h"
#include "rules/tables/lua_layout.h"

#include <string.h>

/* The same in each compilation. Two sites that get one number only share what they learn. */
static int observation_here(Compiler *c, bool is_called) {
    uint64_t site = is_called;
    for (const CallFrame *frame = c->frame; frame; frame = frame->caller)
        site = hash_combine(hash_combine(site, (uint64_t)frame->function->first_line), (uint64_t)frame->pc);
    int number;
    must(c, feedback_find(c->result->feedback, site, &number));
    return number;
}

static Node *emit_routine(Compiler *c, Node node) {
    if (!c->result->uses_lua_tables && !lua_layout_matches(c->host->lua))
        refuse(c, "this table can only be compiled with Lua 5.4.4 or a later 5.4");
    c->result->uses_lua_tables = true;
    node.op = OP_ROUTINE;
    return emit(c, node);
}

/* Reads that were compiled before the first change would not see it. */
static void require_claims(Compiler *c) {
    if (c->changes_tables) return;
    c->changes_tables = true;
    compile_again(c);
}

Sym new_lua_table(Compiler *c, int array_size, int hash_size) {
    Sym table = sym_constant(c, value_of(KIND_OBJECT, 0));
    table.type.objects = (Objects){.unknown = true};
    table.part[PART_X] = emit_routine(c, (Node){.routine = &ROUTINE_NEW_LUA_TABLE, .a = array_size, .b = hash_size});
    return table;
}

Sym index_lua_table(Compiler *c, Sym table, Sym key) {
    int site = observation_here(c, false);
    Kinds kinds = c->result->feedback->items[site].kinds;
    Node *found = emit_routine(c, (Node){.routine = &ROUTINE_LUA_GET,
                                         .a = site,
                                         .b = (int)kinds,
                                         .in = {table.part[PART_X], sym_kind(c, key), key.part[PART_X]}});
    if (!kinds) return abandon(c);
    return from_stored(c, sym_of_kinds(c, kinds, found->out));
}

void assign_lua_table(Compiler *c, Sym table, Sym key, Sym value) {
    if (table.part[PART_X]->routine != &ROUTINE_NEW_LUA_TABLE) require_claims(c);
    value = to_stored(c, value);
    emit_routine(
        c, (Node){.routine = &ROUTINE_LUA_SET,
                  .in = {table.part[PART_X], sym_kind(c, key), key.part[PART_X], key.part[PART_Y], key.part[PART_Z],
                         sym_kind(c, value), value.part[PART_X], value.part[PART_Y], value.part[PART_Z]}});
}

Sym lua_table_length_of(Compiler *c, Sym table) {
    return sym_integer(c, emit_routine(c, (Node){.routine = &ROUTINE_LUA_LENGTH, .in = {table.part[PART_X]}}), false);
}

void shift_lua_table(Compiler *c, Sym table, Node *first, Node *last) {
    require_claims(c);
    emit_routine(c, (Node){.routine = &ROUTINE_LUA_SHIFT, .in = {table.part[PART_X], first, last}});
}

/* Gives its result, or NULL if no lane holds an object. */
static Node *emit_for_objects(Compiler *c, Sym sym, Node node) {
    Node *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, is_kind(c, sym, KINDS(KIND_OBJECT)));
    node.in[0] = sym.part[PART_X];
    Node *result = reachable(c) ? emit_routine(c, node) : NULL;
    c->graph.mask = outer;
    return result;
}

Sym with_identity(Compiler *c, Sym sym, bool for_equality) {
    Node *identity = emit_for_objects(c, sym, (Node){.routine = &ROUTINE_IDENTITY, .a = for_equality});
    if (identity) sym.part[PART_X] = ir_select(c, is_kind(c, sym, KINDS(KIND_OBJECT)), identity, sym.part[PART_X]);
    return sym;
}

Objects observed_objects(Compiler *c, Sym sym, bool is_called) {
    int site = observation_here(c, is_called);
    const Observation *observation = &c->result->feedback->items[site];
    size_t count = observation->objects.count;
    if (count > MAX_OBSERVED_OBJECTS)
        refuse(c, "agents choose among more than %d different functions here", MAX_OBSERVED_OBJECTS);
    double *objects = NEW(c, double, count);
    if (count) memcpy(objects, observation->objects.items, count * sizeof *objects);
    emit_for_objects(c, sym, (Node){.routine = &ROUTINE_CHECK_OBJECT, .a = site});
    if (!count) give_up_if(c, is_kind(c, sym, KINDS(KIND_OBJECT)));
    return (Objects){objects, count, false};
}
