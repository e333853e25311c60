#include "script/api/route_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"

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

static size_t check_route(lua_State *lua, const char *method) {
    size_t route;
    if (!to_route(lua, 1, &route))
        script_error(lua, "%s needs a route before a colon, as in way_out:%s(self.pos).", method, method);
    return route;
}

static Way find_way(lua_State *lua, const char *method) {
    World *world = scene_of(lua)->world;
    size_t route = check_route(lua, method);
    Vec pos = space_flatten(&world->space, check_vec(lua, 2, "the position"));
    if (!vec_is_finite(pos)) script_error(lua, "the position must be finite. Was something divided by zero?");
    script_check(lua, route_prepare(world, route, true));
    return route_way(world, route, pos);
}

static int method_direction(lua_State *lua) {
    push_vec(lua, find_way(lua, "direction").direction);
    return 1;
}

static int method_distance(lua_State *lua) {
    lua_pushnumber(lua, find_way(lua, "distance").distance);
    return 1;
}

/* (handle, radius or -1, cell or 0) */
static int engine_add_route(lua_State *lua) {
    World *world = scene_of(lua)->world;
    script_check(lua, routes_add(world, luaL_checknumber(lua, 2), luaL_checknumber(lua, 3)));
    push_table(lua, TABLE_ROUTES);
    lua_pushvalue(lua, 1);
    lua_pushinteger(lua, (lua_Integer)world->routes.list.count - 1);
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
    static const luaL_Reg METHODS[] = {{"direction", method_direction}, {"distance", method_distance}, {NULL, NULL}};
    static const luaL_Reg ENGINE[] = {{"add_route", engine_add_route}, {"aim_route", engine_aim_route}, {NULL, NULL}};
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    lua_newtable(lua);
    add_builtins(lua, "Route", METHODS);
    lua_setfield(lua, -2, "route_methods");
    lua_pop(lua, 1);
}
