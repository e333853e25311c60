#include "script/api/obstacle_library.h"
#include "script/api/agent.h"
#include "script/api/members.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"

enum { KIND = 1, POINTS, RING_ENDS, NUMBER, COLOR };

static void *push_block(lua_State *lua, size_t count, size_t size) { return lua_newuserdatauv(lua, count * size, 0); }

/* (kind, points, the ends of a polygon's rings, a radius or a count of columns, colour) -> id */
static int engine_add_obstacle(lua_State *lua) {
    static const char *const KINDS[] = {"ball", "box", "wall", "polygon", "heights", NULL};
    World *world = scene_of(lua)->world;
    lua_settop(lua, COLOR);
    Obstacle shape = {.kind = (ObstacleKind)luaL_checkoption(lua, KIND, NULL, KINDS),
                      .point_count = lua_rawlen(lua, POINTS),
                      .ring_count = lua_rawlen(lua, RING_ENDS)};
    if (shape.kind == OBSTACLE_BALL) shape.radius = lua_tonumber(lua, NUMBER);
    if (shape.kind == OBSTACLE_HEIGHTS) shape.columns = (size_t)lua_tointeger(lua, NUMBER);
    if (!lua_isnil(lua, COLOR)) shape.color = world_color(world, check_color(lua, COLOR));
    shape.points = push_block(lua, shape.point_count, sizeof *shape.points);
    shape.ring_ends = push_block(lua, shape.ring_count, sizeof *shape.ring_ends);
    for (size_t i = 0; i < shape.point_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, POINTS, (lua_Integer)i + 1);
        shape.points[i] = space_flatten(&world->space, check_vec(lua, lua_gettop(lua), "each point of an obstacle"));
    }
    for (size_t i = 0; i < shape.ring_count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, RING_ENDS, (lua_Integer)i + 1);
        shape.ring_ends[i] = (size_t)lua_tointeger(lua, -1);
    }
    script_check(lua, obstacles_add(&world->obstacles, &world->space, &shape));
    lua_pushinteger(lua, world->obstacles.last_id);
    return 1;
}

static int engine_remove_obstacle(lua_State *lua) {
    obstacles_remove(&scene_of(lua)->world->obstacles, luaL_checkinteger(lua, 1));
    return 0;
}

static const Obstacles *prepared_obstacles(lua_State *lua) {
    Obstacles *obstacles = &scene_of(lua)->world->obstacles;
    script_check(lua, obstacles_prepare(obstacles));
    return obstacles;
}

static Vec position_of_self(lua_State *lua, const char *method) {
    Agent agent = check_self(lua, method);
    Copy copy;
    size_t row = readable_row(lua, agent, &copy);
    return value_vec(species_get(world_species(scene_of(lua)->world, agent.species), VAR_POS, row, copy));
}

static double check_reach(lua_State *lua, int index) {
    double reach = check_optional_number(lua, index, "the reach", INFINITY);
    if (!(reach >= 0)) script_error(lua, "the reach must be 0 or more, not %g.", reach);
    return reach;
}

static Vec check_finite_vec(lua_State *lua, int index, const char *what) {
    Vec v = check_vec(lua, index, what);
    if (!(vec_length(v) < INFINITY)) script_error(lua, "%s must be finite. Was something divided by zero?", what);
    return v;
}

static int push_hit(lua_State *lua, Hit hit) {
    if (hit.id) {
        lua_pushnumber(lua, hit.distance);
        push_vec(lua, hit.normal);
    } else {
        lua_pushnil(lua);
        lua_pushnil(lua);
    }
    return 2;
}

static int agent_cast(lua_State *lua) {
    Vec from = position_of_self(lua, "cast"), direction = check_finite_vec(lua, 2, "the ray's direction");
    return push_hit(lua, obstacles_cast(prepared_obstacles(lua), from, direction, check_reach(lua, 3), 0));
}

static int agent_nearest_obstacle(lua_State *lua) {
    Vec from = position_of_self(lua, "nearest_obstacle");
    return push_hit(lua, hit_facing(obstacles_nearest(prepared_obstacles(lua), from, check_reach(lua, 2))));
}

static int world_blocked(lua_State *lua) {
    if (!lua_istable(lua, 1)) script_error(lua, "blocked needs a colon: world:blocked(pos).");
    Vec pos = check_finite_vec(lua, 2, "the position");
    prepared_obstacles(lua);
    lua_pushboolean(lua, world_is_blocked(scene_of(lua)->world, pos));
    return 1;
}

void open_obstacles(lua_State *lua) {
    static const luaL_Reg ENGINE[] = {
        {"add_obstacle", engine_add_obstacle}, {"remove_obstacle", engine_remove_obstacle}, {NULL, NULL}};
    static const luaL_Reg AGENT[] = {{"cast", agent_cast}, {"nearest_obstacle", agent_nearest_obstacle}, {NULL, NULL}};
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_AGENT_METHODS);
    add_builtins(lua, "agent", AGENT);
    push_table(lua, TABLE_WORLD);
    add_builtins(lua, "world", (const luaL_Reg[]){{"blocked", world_blocked}, {NULL, NULL}});
    lua_pop(lua, 3);
}
