#include "script/snapshot/names.h"
#include "script/kinds.h"
#include "script/libraries.h"
#include "script/snapshot/parts.h"

#include <string.h>

/* The shortest, and then the first in the alphabet, so that the order of a table's entries does not matter. */
static bool is_better(const char *name, const char *other) {
    return !other || strlen(name) < strlen(other) || (strlen(name) == strlen(other) && strcmp(name, other) < 0);
}

static void keep_pristine(lua_State *lua, int table) {
    push_table(lua, TABLE_PRISTINE);
    lua_pushvalue(lua, table);
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table);) {
        lua_pushvalue(lua, -2);
        lua_insert(lua, -2);
        lua_rawset(lua, -4);
    }
    lua_pushboolean(lua, true);
    if (!lua_getmetatable(lua, table)) lua_pushboolean(lua, false);
    lua_rawset(lua, -3);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

/* False if the value has a better one already. It answers to both. */
static bool give_name(lua_State *lua, int value, const char *name) {
    push_table(lua, TABLE_PUBLIC);
    lua_pushvalue(lua, value);
    lua_setfield(lua, -2, name);
    push_public_name(lua, value);
    bool better = is_better(name, lua_tostring(lua, -1));
    if (better) {
        lua_pushvalue(lua, value);
        lua_pushstring(lua, name);
        lua_rawset(lua, -4);
    }
    lua_pop(lua, 2);
    return better;
}

static void name_value(lua_State *lua, int value, const char *name);

static void name_metatable(lua_State *lua, int value, const char *name) {
    if (luaL_getmetafield(lua, value, "__metatable") != LUA_TNIL || !lua_getmetatable(lua, value)) return;
    int metatable = lua_gettop(lua);
    name_value(lua, metatable, lua_pushfstring(lua, "getmetatable(%s)", name));
}

static void name_value(lua_State *lua, int value, const char *name) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    if (lua_isfunction(lua, value)) give_name(lua, value, name);
    if (!lua_istable(lua, value) || !give_name(lua, value, name)) return;
    keep_pristine(lua, value);
    bool global = strcmp(name, "_G") == 0;
    int key = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, value); lua_settop(lua, key))
        if (lua_type(lua, key) == LUA_TSTRING)
            name_value(lua, key + 1,
                       global ? lua_tostring(lua, key) : lua_pushfstring(lua, "%s.%s", name, lua_tostring(lua, key)));
    name_metatable(lua, value, name);
}

static bool is_method_owner(Span name) {
    for (size_t i = 0; i < WORLD_KIND_COUNT; i++)
        if (WORLD_KINDS[i].owner && span_is(name, WORLD_KINDS[i].owner)) return true;
    return span_is(name, "agent") || span_is(name, "world");
}

/* Methods, such as agent.die, are reached through metatables that scenes cannot see. */
static void name_methods(lua_State *lua) {
    push_table(lua, TABLE_BUILTIN_NAMES);
    int method = lua_gettop(lua) + 1;
    for (lua_pushnil(lua); lua_next(lua, method - 1); lua_settop(lua, method)) {
        const char *name = lua_tostring(lua, -1), *dot = strchr(name, '.');
        push_public_name(lua, method);
        if (!dot || !lua_isnil(lua, -1)) continue;
        if (is_method_owner((Span){name, (size_t)(dot - name)})) give_name(lua, method, name);
    }
}

/* The same for those written in Lua. */
static void name_script_methods(lua_State *lua) {
    push_module(lua, "scene.declarations");
    lua_getfield(lua, -1, "METHODS");
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) give_name(lua, lua_gettop(lua), lua_tostring(lua, -2));
}

void name_public_values(lua_State *lua) {
    int first = lua_gettop(lua) + 1;
    lua_pushglobaltable(lua);
    lua_pushliteral(lua, "");
    name_value(lua, first, "_G");
    name_metatable(lua, first + 1, "''");
    name_methods(lua);
    name_script_methods(lua);
    lua_settop(lua, first - 1);
}

static void push_entry(lua_State *lua, RegistryTable table, int key) {
    key = lua_absindex(lua, key);
    push_table(lua, table);
    lua_pushvalue(lua, key);
    lua_rawget(lua, -2);
    lua_remove(lua, -2);
}

void push_public_name(lua_State *lua, int index) { push_entry(lua, TABLE_PUBLIC, index); }
void push_pristine(lua_State *lua, int index) { push_entry(lua, TABLE_PRISTINE, index); }

void push_public_value(lua_State *lua, Span name) {
    lua_pushlstring(lua, name.data, name.size);
    push_entry(lua, TABLE_PUBLIC, -1);
    lua_remove(lua, -2);
}
