#include "script/sandbox/guarded_library.h"
#include "base/limits.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"

static int finish_protected(lua_State *lua, int outcome, lua_KContext below) {
    if (outcome == LUA_OK || outcome == LUA_YIELD) return lua_gettop(lua) - (int)below;
    script_check_outcome(lua, outcome);
    script_poll(lua, NULL);
    scene_of(lua)->failure = STATUS_ERROR;
    lua_pushboolean(lua, false);
    lua_insert(lua, -2);
    return 2;
}

/* The function and its arguments lie above the message handler, if there is one. */
static int call_protected(lua_State *lua, int handler) {
    int arguments = lua_gettop(lua) - handler - 1;
    lua_pushboolean(lua, true);
    lua_insert(lua, handler + 1);
    return finish_protected(lua, lua_pcallk(lua, arguments, LUA_MULTRET, handler, handler, finish_protected), handler);
}

static int guarded_pcall(lua_State *lua) {
    luaL_checkany(lua, 1);
    return call_protected(lua, 0);
}

/* The handler of an error from the hook would run with hooks off. */
static int handle_unless_halted(lua_State *lua) {
    if (scene_of(lua)->guard.halted) return 1;
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    lua_call(lua, 1, 1);
    return 1;
}

static int guarded_xpcall(lua_State *lua) {
    luaL_checktype(lua, 2, LUA_TFUNCTION);
    lua_pushvalue(lua, 2);
    lua_pushcclosure(lua, handle_unless_halted, 1);
    lua_remove(lua, 2);
    lua_insert(lua, 1);
    return call_protected(lua, 1);
}

int call_nested(lua_State *lua, lua_State *inside, int arguments) {
    Guard *guard = &scene_of(lua)->guard;
    script_check(lua, limit_check(LIMIT_NESTING, guard->nesting + 1));
    guard->nesting++;
    guard_switch_to(inside);
    if (inside == lua) lua_pushcfunction(lua, place_error);
    int handler = inside == lua ? lua_gettop(lua) - arguments - 1 : 0;
    if (handler) lua_insert(lua, handler);
    int outcome = lua_pcall(lua, arguments, LUA_MULTRET, handler);
    if (handler) lua_remove(lua, handler);
    guard_switch_to(lua);
    guard->nesting--;
    script_check_outcome(lua, outcome);
    script_check_outcome(lua, lua_status(inside));
    script_poll(lua, NULL);
    return outcome == LUA_OK ? lua_gettop(lua) : lua_error(lua);
}

static int call_in_coroutine(lua_State *lua, Stock function) {
    luaL_checktype(lua, 1, LUA_TTHREAD);
    lua_State *coroutine = lua_tothread(lua, 1);
    if (coroutine == lua) return call_stock(lua, function);
    lua_pushcfunction(lua, scene_of(lua)->stock[function]);
    lua_insert(lua, 1);
    /* The stack keeps the coroutine alive, for its status to be read. */
    lua_pushvalue(lua, 2);
    lua_insert(lua, 1);
    return call_nested(lua, coroutine, lua_gettop(lua) - 2) - 1;
}

static int guarded_resume(lua_State *lua) { return call_in_coroutine(lua, STOCK_RESUME); }
static int guarded_close(lua_State *lua) { return call_in_coroutine(lua, STOCK_CLOSE); }

static int resume_wrapped(lua_State *lua) {
    lua_pushvalue(lua, lua_upvalueindex(1));
    lua_insert(lua, 1);
    int results = guarded_resume(lua);
    if (lua_toboolean(lua, -results)) return results - 1;
    if (lua_status(lua_tothread(lua, lua_upvalueindex(1))) > LUA_YIELD) {
        lua_settop(lua, 0);
        lua_pushvalue(lua, lua_upvalueindex(1));
        guarded_close(lua);
    }
    return lua_error(lua);
}

static int guarded_wrap(lua_State *lua) {
    call_stock(lua, STOCK_CREATE);
    lua_pushcclosure(lua, resume_wrapped, 1);
    return 1;
}

static bool has_raw_field(lua_State *lua, int table, const char *name) {
    lua_pushstring(lua, name);
    bool has = lua_rawget(lua, table) != LUA_TNIL;
    lua_pop(lua, 1);
    return has;
}

static int guarded_setmetatable(lua_State *lua) {
    if (lua_istable(lua, 2) && has_raw_field(lua, 2, "__gc"))
        script_error(lua, "a scene cannot use __gc, which would run at a different time in each run.");
    if (lua_istable(lua, 2) && has_raw_field(lua, 2, "__mode")) SCRIPT_NOTE(lua, "note/weak-table");
    return call_stock(lua, STOCK_SETMETATABLE);
}

/* Copies of nothing take no memory, so no limit would end them. */
static int guarded_rep(lua_State *lua) {
    bool empty =
        !*luaL_checkstring(lua, 1) && !lua_rawlen(lua, 1) && !*luaL_optstring(lua, 3, "") && !lua_rawlen(lua, 3);
    luaL_checkinteger(lua, 2);
    if (!empty) return call_stock(lua, STOCK_REP);
    lua_settop(lua, 1);
    return 1;
}

void open_guarded(lua_State *lua) {
    keep_stock(lua, STOCK_CREATE, "coroutine", "create");
    keep_stock(lua, STOCK_RESUME, "coroutine", "resume");
    keep_stock(lua, STOCK_CLOSE, "coroutine", "close");
    keep_stock(lua, STOCK_SETMETATABLE, "", "setmetatable");
    keep_stock(lua, STOCK_REP, "string", "rep");
    replace_builtin(lua, "", "pcall", guarded_pcall);
    replace_builtin(lua, "", "xpcall", guarded_xpcall);
    replace_builtin(lua, "", "setmetatable", guarded_setmetatable);
    replace_builtin(lua, "coroutine", "resume", guarded_resume);
    replace_builtin(lua, "coroutine", "close", guarded_close);
    replace_builtin(lua, "coroutine", "wrap", guarded_wrap);
    replace_builtin(lua, "string", "rep", guarded_rep);
}
