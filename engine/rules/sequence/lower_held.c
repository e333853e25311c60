#include "rules/builtins/lower_lua_table.h"
#include "rules/builtins/routines/routines.h"
#include "rules/front/compiler.h"
#include "rules/front/outside.h"
#include "rules/sequence/held.h"
#include "rules/sequence/lower.h"
#include "rules/sequence/routines.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

enum { MAX_INDEX_LINKS = 32 };

static int held_cell(const Compiler *c, size_t number) { return draws_cell(c) + 1 + (int)number; }

void load_held(Compiler *c) {
    const Plan *plan = c->sequence;
    c->changes_tables |= plan->changed_tables.count || plan->changes_unnamed_tables;
    Syms cells = syms_new(c, held_cell(c, plan->held.count));
    for (int i = 0; i <= draws_cell(c); i++) cells.items[i] = c->first_cells.items[i];
    for (size_t i = 0; i < plan->held.count; i++) {
        /* Claims keep other ways of reading the table from missing the copy. */
        c->changes_tables |= plan->held.items[i].where.kind == FETCH_FIELD;
        Node *value = emit(c, (Node){.op = OP_ROUTINE, .routine = &ROUTINE_LOAD_HELD, .a = (int)i});
        cells.items[held_cell(c, i)] = from_stored(c, sym_of_kinds(c, plan->held.items[i].kinds, value->out));
    }
    c->first_cells = cells;
    state_load(c, (PathState){c->graph.mask, {0}, cells});
}

void store_held(Compiler *c) {
    for (size_t i = 0; i < c->sequence->held.count; i++) {
        Sym value = c->cells.items[held_cell(c, i)];
        if (sym_same(value, c->first_cells.items[held_cell(c, i)])) continue;
        value = to_stored(c, value);
        emit(c, (Node){.op = OP_ROUTINE,
                       .routine = &ROUTINE_STORE_HELD,
                       .a = (int)i,
                       .in = {sym_kind(c, value), value.part[PART_X], value.part[PART_Y], value.part[PART_Z]}});
    }
}

static bool is_changed_table(const Plan *plan, double table) {
    for (size_t i = 0; i < plan->changed_tables.count; i++)
        if (plan->changed_tables.items[i] == table) return true;
    return false;
}

/* A table that the code changes without naming it may be any list. If it is one whose named fields were fetched, the
 * transaction's claims make the code give up. */
bool is_read_in_place(Compiler *c, const Fetch *wanted) {
    if ((wanted->kind != FETCH_FIELD && wanted->kind != FETCH_LENGTH) || wanted->from.kind != KIND_OBJECT) return false;
    return is_changed_table(c->sequence, wanted->from.x) ||
           (c->sequence->changes_unnamed_tables && wanted->key.kind != KIND_STRING && is_data(c, wanted->from.x));
}

static bool inherits_from(Compiler *c, Value table, const void *ancestor) {
    lua_State *lua = c->host->lua;
    int top = lua_gettop(lua);
    bool found = false;
    c->host->push(lua, table);
    for (int links = 0; links < MAX_INDEX_LINKS && !found && luaL_getmetafield(lua, -1, "__index") == LUA_TTABLE;
         links++) {
        lua_replace(lua, top + 1);
        found = lua_topointer(lua, -1) == ancestor;
    }
    lua_settop(lua, top);
    return found;
}

static Held *find_held(Compiler *c, const Fetch *wanted) {
    Plan *plan = c->sequence;
    if (!plan->held.count || (wanted->kind != FETCH_UPVALUE && wanted->kind != FETCH_FIELD)) return NULL;
    const void *home = counter_home(c->host, wanted->kind, wanted->from, wanted->key);
    for (Held *held = plan->held.items; held < plan->held.items + plan->held.count; held++) {
        if (held->where.kind != wanted->kind) continue;
        if (wanted->kind == FETCH_FIELD && (wanted->key.kind != KIND_STRING || wanted->key.x != held->where.key.x))
            continue;
        if (held->home == home) return held;
        if (wanted->kind == FETCH_FIELD && inherits_from(c, wanted->from, held->home))
            refuse(c, "it changes '%s', and reads it through a metatable", held->name);
    }
    return NULL;
}

/* Until the run starts, `params` notes what is read from it, through a function. Gives that, or nil. */
static Value parameter_reader(Compiler *c, const Fetch *wanted) {
    Value reader = {0};
    if (c->sequence->kind != CALLS_SETUP || wanted->kind != FETCH_FIELD || wanted->key.kind != KIND_STRING)
        return reader;
    lua_State *lua = c->host->lua;
    int top = lua_gettop(lua);
    c->host->push_script_function(lua, "scene.api.params", "view");
    c->host->push(lua, wanted->from);
    if (lua_rawequal(lua, -1, -2) && luaL_getmetafield(lua, -1, "__index") == LUA_TFUNCTION)
        reader = c->host->read(lua, -1);
    lua_settop(lua, top);
    return reader;
}

bool read_changing(Compiler *c, const Fetch *wanted, Sym *value) {
    Fetch parameter = {FETCH_CALL, parameter_reader(c, wanted), wanted->from, wanted->key};
    if (parameter.from.kind == KIND_OBJECT) {
        *value = ask_for(c, parameter, NUMBERS | BOOLEANS | KINDS(KIND_STRING));
        return true;
    }
    if (is_read_in_place(c, wanted)) {
        Sym table = sym_constant(c, wanted->from);
        *value = wanted->kind == FETCH_LENGTH ? lua_table_length_of(c, table)
                                              : index_lua_table(c, table, sym_constant(c, wanted->key));
        return true;
    }
    const Held *held = find_held(c, wanted);
    if (held) *value = c->cells.items[held_cell(c, (size_t)(held - c->sequence->held.items))];
    return held != NULL;
}

/* What it has held counts in later compilations too, so that they come to an end. */
static void allow_kinds(Compiler *c, Held *held, Kinds kinds) {
    if (held->has_metatable && kinds & KINDS(KIND_NIL))
        refuse(c, "'%s' may be nil, in a table that has a metatable", held->name);
    held->kinds |= kinds & BOOLEANS ? kinds | BOOLEANS : kinds;
    c->result->feedback->items[held->observation].kinds |= held->kinds;
}

static _Noreturn void begin_holding(Compiler *c, Fetch target, const char *name) {
    Plan *plan = c->sequence;
    if (plan->held.count == MAX_HELD) refuse(c, "it changes more than %d variables outside itself", MAX_HELD);
    if (target.kind == FETCH_FIELD && (!is_data(c, target.from.x) || strncmp(name, "__", 2) == 0))
        refuse(c, "changing '%s' cannot be compiled", name);
    Held added = {target, counter_home(c->host, target.kind, target.from, target.key)};
    snprintf(added.name, sizeof added.name, "%s", name);
    uint64_t site = hash_combine((uintptr_t)added.home, target.kind == FETCH_FIELD ? bits_of(target.key.x) : 0);
    must(c, feedback_find(c->result->feedback, site, &added.observation));
    held_load(&added, c->host);
    allow_kinds(c, &added, KINDS(value_kind(added.value)) | c->result->feedback->items[added.observation].kinds);
    must(c, ARRAY_PUSH(plan->held, added));
    compile_again(c);
}

void assign_held(Compiler *c, Fetch target, const char *name, Sym value) {
    if (target.kind == FETCH_FIELD && is_changed_table(c->sequence, target.from.x)) {
        assign_lua_table(c, sym_constant(c, target.from), sym_constant(c, target.key), value);
        return;
    }
    Held *held = find_held(c, &target);
    if (!held) begin_holding(c, target, name);
    Kinds kinds = to_stored(c, value).type.kinds;
    c->sequence->outdated |= (kinds & ~held->kinds) != 0;
    allow_kinds(c, held, kinds);
    cell_set(c, held_cell(c, (size_t)(held - c->sequence->held.items)), value);
}

/* Its fields cease to be held. */
static _Noreturn void change_in_place(Compiler *c, double table) {
    Plan *plan = c->sequence;
    if (!is_data(c, table)) refuse(c, "it changes something that is not a plain table");
    must(c, ARRAY_PUSH(plan->changed_tables, table));
    size_t kept = 0;
    for (size_t i = 0; i < plan->held.count; i++)
        if (plan->held.items[i].where.kind != FETCH_FIELD || plan->held.items[i].where.from.x != table)
            plan->held.items[kept++] = plan->held.items[i];
    plan->held.count = kept;
    compile_again(c);
}

void note_table_changed(Compiler *c, Sym table) {
    Plan *plan = c->sequence;
    if (is_unlisted(table)) {
        plan->outdated |= !plan->changes_unnamed_tables && table.part[PART_X]->routine != &ROUTINE_NEW_LUA_TABLE;
        plan->changes_unnamed_tables |= table.part[PART_X]->routine != &ROUTINE_NEW_LUA_TABLE;
        return;
    }
    Objects tables = candidates(c, table);
    for (size_t i = 0; i < tables.count; i++)
        if (!is_changed_table(plan, tables.items[i])) change_in_place(c, tables.items[i]);
}

void note_table_searched(Compiler *c, Sym table) {
    Objects tables = is_unlisted(table) ? (Objects){0} : candidates(c, table);
    for (size_t i = 0; i < c->sequence->held.count; i++) {
        Fetch where = c->sequence->held.items[i].where;
        if (where.kind == FETCH_FIELD && objects_have(tables, where.from.x)) change_in_place(c, where.from.x);
    }
}
