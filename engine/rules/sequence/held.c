#include "rules/sequence/held.h"

bool held_load(Held *held, const Host *host) {
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    bool had_metatable = held->has_metatable;
    host->push(lua, held->where.from);
    if (held->where.kind == FETCH_UPVALUE) {
        lua_getupvalue(lua, top + 1, (int)held->where.key.x + 1);
    } else {
        held->has_metatable = lua_getmetatable(lua, top + 1);
        host->push(lua, held->where.key);
        lua_rawget(lua, top + 1);
    }
    held->value = held->committed = host->read(lua, -1);
    lua_settop(lua, top);
    return held->kinds & KINDS(value_kind(held->value)) && held->has_metatable == had_metatable;
}

void held_commit(Held *held, const Host *host) {
    bool same = true;
    for (int part = 0; part < PARTS; part++)
        if (kinds_using(part) & KINDS(value_kind(held->value)))
            same &= bits_of(held->value.part[part]) == bits_of(held->committed.part[part]);
    if (same) return;
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    host->push(lua, held->where.from);
    host->push(lua, held->where.key);
    host->push(lua, held->value);
    if (held->where.kind == FETCH_UPVALUE)
        lua_setupvalue(lua, top + 1, (int)held->where.key.x + 1);
    else
        lua_rawset(lua, top + 1);
    lua_settop(lua, top);
    held->committed = held->value;
}
