#include "rules/tables/counter.h"

const void *counter_home(const Host *host, FetchKind kind, Value from, Value key) {
    host->push(host->lua, from);
    const void *home =
        kind == FETCH_UPVALUE ? lua_upvalueid(host->lua, -1, (int)key.x + 1) : lua_topointer(host->lua, -1);
    lua_pop(host->lua, 1);
    return home;
}

void counter_clear(Counter *counter) {
    counter->total = 0;
    counter->sizes = 0;
    counter->has_float = false;
}

/* Replaces the number on top. */
static bool add_total(const Counter *counter, lua_State *lua) {
    double start = lua_tonumber(lua, -1);
    if (lua_type(lua, -1) != LUA_TNUMBER) return false;
    if (counter->has_float || !lua_isinteger(lua, -1)) {
        bool is_minus_zero = start == 0 && signbit(start);
        if (start != floor(start) || is_minus_zero || !(fabs(start) + (double)counter->sizes < EXACT_INTEGERS / 2))
            return false;
        lua_pushnumber(lua, (double)counter->total);
    } else {
        lua_pushinteger(lua, counter->total);
    }
    lua_arith(lua, LUA_OPADD);
    return true;
}

bool counter_settle(const Counter *counter, const Host *host, bool store) {
    if (!counter->sizes) return true;
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    host->push(lua, counter->from);
    host->push(lua, counter->key);
    if (counter->kind == FETCH_UPVALUE) {
        lua_getupvalue(lua, top + 1, (int)counter->key.x + 1);
    } else {
        lua_pushvalue(lua, -1);
        lua_rawget(lua, top + 1);
    }
    bool exact = add_total(counter, lua);
    if (exact && store && counter->kind == FETCH_UPVALUE) lua_setupvalue(lua, top + 1, (int)counter->key.x + 1);
    if (exact && store && counter->kind == FETCH_FIELD) lua_rawset(lua, top + 1);
    lua_settop(lua, top);
    return exact;
}
