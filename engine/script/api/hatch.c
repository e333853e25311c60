#include "script/api/hatch.h"
#include "script/api/agent.h"
#include "script/api/members.h"
#include "script/errors.h"
#include "script/values.h"

#include <string.h>

/* Species, fields, routes and built-in tables are shared by all, so a child shares them too. */
static bool is_copied(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return false;
    int top = lua_gettop(lua);
    bool guarded = luaL_getmetafield(lua, index, "__metatable") != LUA_TNIL;
    push_table(lua, TABLE_PUBLIC);
    lua_pushvalue(lua, index);
    bool is_public = lua_rawget(lua, -2) != LUA_TNIL;
    lua_settop(lua, top);
    return !guarded && !is_public;
}

/* Replaces the value on top. The table at `copies` leads from each original to its copy, and lists the originals whose
 * copies are still empty, so cycles and any depth need no recursion. */
static void replace_by_copy(lua_State *lua, int copies) {
    int original = lua_gettop(lua);
    if (!is_copied(lua, original)) return;
    lua_pushvalue(lua, original);
    if (lua_rawget(lua, copies) == LUA_TNIL) {
        lua_createtable(lua, (int)MIN(lua_rawlen(lua, original), 1 << 20), 0);
        if (lua_getmetatable(lua, original)) lua_setmetatable(lua, -2);
        lua_pushvalue(lua, original);
        lua_pushvalue(lua, -2);
        lua_rawset(lua, copies);
        lua_pushvalue(lua, original);
        lua_rawseti(lua, copies, (lua_Integer)lua_rawlen(lua, copies) + 1);
    }
    lua_replace(lua, original);
    lua_settop(lua, original);
}

static void fill_copies(lua_State *lua, int copies) {
    int original = lua_gettop(lua) + 1;
    for (lua_Integer i = 1; lua_rawgeti(lua, copies, i) != LUA_TNIL; i++, lua_settop(lua, original - 1)) {
        lua_pushvalue(lua, original);
        lua_rawget(lua, copies);
        for (lua_pushnil(lua); lua_next(lua, original);) {
            replace_by_copy(lua, copies);
            lua_pushvalue(lua, -2);
            lua_insert(lua, -2);
            lua_rawset(lua, original + 1);
        }
    }
    lua_settop(lua, original - 1);
}

/* Compiled code leaves anything in the parts that a value does not use, and those would take up columns. */
static Value tidied(Value value) {
    for (int part = PART_X; part < PARTS; part++)
        if (!(kinds_using(part) & KINDS(value_kind(value)))) value.part[part] = 0;
    return value;
}

static const Value *given_for(int member, const Value *pairs, const Value *end) {
    for (; pairs < end; pairs += 2)
        if (pairs[0].x == member && pairs[1].kind != KIND_NIL) return pairs + 1;
    return NULL;
}

/* The table of copies is made only when a variable holds an object. */
static Value inherited(lua_State *lua, Value value, int copies) {
    if (value.kind != KIND_OBJECT) return tidied(value);
    if (lua_gettop(lua) < copies) lua_newtable(lua);
    push_value(lua, value);
    replace_by_copy(lua, copies);
    value = read_value(lua, -1);
    lua_pop(lua, 1);
    return value;
}

Agent give_birth(lua_State *lua, Species *species, const Value *values, size_t count) {
    const Value *pairs = values + species->variables.count, *end = values + count;
    int copies = lua_gettop(lua) + 1;
    Agent child;
    script_check(lua, world_spawn(scene_of(lua)->world, species, value_vec(values[VAR_POS]),
                                  value_vec(values[VAR_FACING]), &child));
    size_t row = species->rows - 1;
    script_check(lua, species_set(species, VAR_VEL, row, COPY_NOW, values[VAR_VEL]));
    for (int member = VAR_POS; member < (int)species->variables.count; member++) {
        const Value *given = given_for(member, pairs, end);
        if (given || member > VAR_VEL)
            member_set(lua, species, row, COPY_NOW, member,
                       given ? tidied(*given) : inherited(lua, values[member], copies));
    }
    /* The heading and then the speed come last, because they refine the velocity. */
    for (int member = MEMBER_HEADING; member <= MEMBER_SPEED; member++) {
        const Value *given = given_for(member, pairs, end);
        if (given) member_set(lua, species, row, COPY_NOW, member, *given);
    }
    if (lua_gettop(lua) == copies) fill_copies(lua, copies);
    lua_settop(lua, copies - 1);
    return child;
}

/* Checks everything before the child exists. Returns how many values there are. */
static size_t describe_child(lua_State *lua, const Species *species, Agent parent, Value *values) {
    size_t count = species->variables.count;
    Copy copy;
    size_t row = readable_row(lua, parent, &copy);
    for (size_t i = 0; i < count; i++) values[i] = species_get(species, (int)i, row, copy);
    if (lua_isnil(lua, 2)) return count;
    if (!lua_istable(lua, 2))
        script_error(lua, "hatch takes a table, as in self:hatch { speed = 1 }, not %s. To make many, use a loop.",
                     describe(lua, 2));
    const Given *given = read_given(lua, species, 2);
    for (int member = MEMBER_NONE; member < (int)species->variables.count; member++) {
        if (!given[member].given) continue;
        values[count++] = value_of(KIND_FLOAT, member);
        values[count++] = given[member].value;
    }
    return count;
}

int agent_hatch(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Agent parent = check_self(lua, "hatch");
    Species *species = world_species(scene->world, parent.species);
    require_writable(lua, parent);
    lua_settop(lua, 2);
    size_t members = species->variables.count + (size_t)-MEMBER_NONE;
    Value *values = lua_newuserdatauv(lua, 3 * members * sizeof *values, 0);
    size_t count = describe_child(lua, species, parent, values);
    if (scene->mode == MODE_SEQUENCE) {
        push_agent(lua, give_birth(lua, species, values, count));
        return 1;
    }
    Value *posted = outbox_add_birth(scene->world->runtime.outboxes, parent, count);
    if (!posted) script_halt(lua, FAIL_NO_MEMORY());
    memcpy(posted, values, count * sizeof *values);
    lua_pushnil(lua);
    return 1;
}
