#include "script/api/route_library.h"
#include "script/api/binding.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <string.h>

bool to_route(lua_State *lua, int index, size_t *route) {
    if (!lua_istable(lua, index)) return false;
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_ROUTES);
    lua_pushvalue(lua, index);
    bool found = lua_rawget(lua, -2) != LUA_TNIL;
    *route = (size_t)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return found;
}

size_t check_route(lua_State *lua, const char *method) {
    size_t route;
    if (!to_route(lua, 1, &route)) SCRIPT_FAIL(lua, "api/route-colon", method);
    return route;
}

static Way find_way(const Call *call) { return route_way(call->world, call->in[0].route, call->in[1].vec); }
static void method_direction(Call *call) { call->out[0].vec = find_way(call).direction; }
static void method_distance(Call *call) { call->out[0].number = find_way(call).distance; }

/* Frees the places of the routes whose handles have been collected. */
static void sweep_routes(lua_State *lua, Routes *routes) {
    bool *held = lua_newuserdatauv(lua, routes->list.count * sizeof *held, 0);
    memset(held, 0, routes->list.count * sizeof *held);
    push_table(lua, TABLE_ROUTES);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) held[lua_tointeger(lua, -1)] = true;
    script_check(lua, routes_sweep(routes, held));
    lua_pop(lua, 2);
}

/* (handle, radius or -1, cell or 0) */
static int engine_add_route(lua_State *lua) {
    World *world = scene_of(lua)->world;
    size_t route;
    if (routes_need_sweep(&world->routes)) sweep_routes(lua, &world->routes);
    script_check(lua, routes_add(world, luaL_checknumber(lua, 2), luaL_checknumber(lua, 3), &route));
    push_table(lua, TABLE_ROUTES);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, (lua_Integer)route);
    lua_rawset(lua, -3);
    return 0;
}

/* (handle, a list of positions) */
static int engine_aim_route(lua_State *lua) {
    size_t route = check_route(lua, "to"), count = lua_rawlen(lua, 2);
    Vec *goals = lua_newuserdatauv(lua, count * sizeof *goals, 0);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 2, (lua_Integer)i + 1);
        goals[i] = check_vec(lua, lua_gettop(lua), "each goal");
    }
    script_check(lua, route_aim(scene_of(lua)->world, route, goals, count));
    return 0;
}

void open_routes(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"direction", {{ON_ROUTE}, {TAKES_POSITION, "the position"}}, {GIVES_DIRECTION}, .scalar = method_direction},
        {"distance", {{ON_ROUTE}, {TAKES_POSITION, "the position"}}, {GIVES_NUMBER}, .scalar = method_distance},
        {NULL},
    };
    static const luaL_Reg ENGINE[] = {{"add_route", engine_add_route}, {"aim_route", engine_aim_route}, {NULL, NULL}};
    make_keys_weak(lua, TABLE_ROUTES);
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    lua_newtable(lua);
    define_builtins(lua, "Route", METHODS);
    lua_setfield(lua, -2, "route_methods");
    lua_pop(lua, 1);
}
