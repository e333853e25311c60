#include "rules/runtime/fetch.h"

#include "rules/tables/transaction.h"

#include <lauxlib.h>

enum { MAX_INDEX_LINKS = 32 };

static bool has_metamethod(lua_State *lua, const char *name) {
    if (luaL_getmetafield(lua, -1, name) == LUA_TNIL) return false;
    lua_pop(lua, 1);
    return true;
}

static bool push_field(const Host *host, Value key) {
    lua_State *lua = host->lua;
    for (int links = 0; links < MAX_INDEX_LINKS && lua_istable(lua, -1); links++) {
        host->push(lua, key);
        if (lua_rawget(lua, -2) != LUA_TNIL || luaL_getmetafield(lua, -2, "__index") == LUA_TNIL) return true;
        lua_replace(lua, -3);
        lua_pop(lua, 1);
    }
    return false;
}

static bool push_result(const Host *host, const Fetch *fetch) {
    lua_State *lua = host->lua;
    switch (fetch->kind) {
    case FETCH_UPVALUE: return lua_getupvalue(lua, -1, (int)fetch->key.x + 1) != NULL;
    case FETCH_UPVALUE_ID:
        lua_pushinteger(lua, (lua_Integer)(uintptr_t)lua_upvalueid(lua, -1, (int)fetch->key.x + 1));
        return true;
    case FETCH_FIELD: return push_field(host, fetch->key);
    case FETCH_LENGTH:
        if (!lua_istable(lua, -1) || has_metamethod(lua, "__len")) return false;
        lua_pushinteger(lua, (lua_Integer)lua_rawlen(lua, -1));
        return true;
    case FETCH_METHOD:
        host->push(lua, fetch->key);
        host->push_method(lua, (size_t)fetch->from.x);
        return true;
    default:
        host->push(lua, fetch->key);
        host->push(lua, fetch->argument);
        host->push(lua, fetch->extra);
        return lua_pcall(lua, 3, 1, 0) == LUA_OK;
    }
}

static bool visit_contents(const Host *host, FetchVisitor *visit, void *context) {
    lua_State *lua = host->lua;
    if (!lua_istable(lua, -1) || has_metamethod(lua, "__index") ||
        table_capacity(lua_topointer(lua, -1)) > MAX_FETCHED_CAPACITY)
        return false;
    visit(context, value_of(KIND_NIL, 0), value_of(KIND_NIL, 0));
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) visit(context, host->read(lua, -2), host->read(lua, -1));
    return true;
}

/* A number would keep each of a succession of large tables alive until the next sweep. */
static Value read_result(const Host *host, const Fetch *fetch) {
    lua_State *lua = host->lua;
    if (!fetch->loose || !lua_istable(lua, -1)) return host->read(lua, -1);
    const LuaTable *table = lua_topointer(lua, -1);
    return table->metatable ? host->read(lua, -1) : value_of(KIND_OBJECT, address_handle(table));
}

bool fetch_visit(const Host *host, const Fetch *fetch, FetchVisitor *visit, void *context) {
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    host->push(lua, fetch->from);
    bool found = fetch->kind == FETCH_CONTENTS ? visit_contents(host, visit, context) : push_result(host, fetch);
    if (found && fetch->kind != FETCH_CONTENTS) visit(context, fetch->key, read_result(host, fetch));
    lua_settop(lua, top);
    return found;
}

typedef struct {
    Fetches *fetches;
    size_t at;
    bool fit;
    Status status;
} Refresh;

static void keep_result(void *context, Value key, Value value) {
    Refresh *refresh = context;
    const Fetch *fetch = &refresh->fetches->list.items[refresh->at];
    refresh->fit &= speculation_admits(&fetch->speculation, value);
    refresh->fetches->inputs.items[refresh->at] = value;
    if (fetch->mapped && refresh->status == STATUS_OK)
        refresh->status =
            value_map_set(&refresh->fetches->tables, map_key(fetch->from.x, value_kind(key), key.x), value);
}

/* The table, its metatable, and the same for those that __index leads to. */
static Status note_consulted(Fetches *fetches, const Host *host, Value from) {
    lua_State *lua = host->lua;
    int top = lua_gettop(lua);
    Status status = STATUS_OK;
    host->push(lua, from);
    for (int links = 0; links < MAX_INDEX_LINKS && status == STATUS_OK && lua_istable(lua, -1); links++) {
        status = ARRAY_PUSH(fetches->consulted, lua_topointer(lua, -1));
        if (status != STATUS_OK || !lua_getmetatable(lua, -1)) break;
        status = ARRAY_PUSH(fetches->consulted, lua_topointer(lua, -1));
        lua_pushliteral(lua, "__index");
        lua_rawget(lua, -2);
        lua_replace(lua, top + 1);
        lua_settop(lua, top + 1);
    }
    lua_settop(lua, top);
    return status;
}

Status fetches_list_consulted(Fetches *fetches, const Host *host) {
    fetches->consulted.count = 0;
    for (size_t i = 0; i < fetches->list.count; i++) TRY(note_consulted(fetches, host, fetches->list.items[i].from));
    return STATUS_OK;
}

Status fetches_refresh(Fetches *fetches, const Host *host, Feedback *feedback, bool *fit) {
    TRY(ARRAY_RESERVE(fetches->inputs, fetches->list.count));
    value_map_clear(&fetches->tables);
    Refresh refresh = {fetches, .fit = true, .status = STATUS_OK};
    for (; refresh.at < fetches->list.count && refresh.fit; refresh.at++) {
        const Fetch *fetch = &fetches->list.items[refresh.at];
        if (fetch_visit(host, fetch, keep_result, &refresh) == fetch->failed) refresh.fit = false;
        if (!refresh.fit) feedback->items[fetch->observation].misfits++;
    }
    *fit = refresh.fit;
    return refresh.status;
}

void fetches_free(Fetches *fetches) {
    ARRAY_FREE(fetches->list);
    ARRAY_FREE(fetches->inputs);
    ARRAY_FREE(fetches->consulted);
    value_map_free(&fetches->tables);
}
