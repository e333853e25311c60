#include "script/api/obstacle_library.h"
#include "script/api/binding.h"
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

static void give_hit(Call *call, Hit hit) {
    call->missing = !hit.id;
    call->out[0].number = hit.distance;
    call->out[1].vec = hit.normal;
}

static void cast(Call *call) {
    give_hit(call, obstacles_cast(&call->world->obstacles, call->in[0].vec, call->in[1].vec, call->in[2].number, 0));
}

static void nearest_obstacle(Call *call) {
    give_hit(call, hit_facing(obstacles_nearest(&call->world->obstacles, call->in[0].vec, call->in[1].number)));
}

static void blocked(Call *call) { call->out[0].number = world_is_blocked(call->world, call->in[1].vec); }

#define REACH                                                                                                          \
    { TAKES_NUMBER, "the reach", RANGE_DISTANCE, .optional = true, .otherwise = INFINITY }

static const Builtin AGENT[] = {
    {"cast",
     {{ON_AGENT}, {TAKES_FINITE_VECTOR, "the ray's direction"}, REACH},
     {GIVES_NUMBER, GIVES_DIRECTION},
     .may_be_nil = true,
     .effects = READS_OBSTACLES,
     .scalar = cast},
    {"nearest_obstacle",
     {{ON_AGENT}, REACH},
     {GIVES_NUMBER, GIVES_DIRECTION},
     .may_be_nil = true,
     .effects = READS_OBSTACLES,
     .scalar = nearest_obstacle},
    {NULL},
};

static const Builtin WORLD[] = {
    {"blocked",
     {{ON_WORLD, "pos"}, {TAKES_FINITE_VECTOR, "the position"}},
     {GIVES_BOOLEAN},
     .effects = READS_OBSTACLES,
     .scalar = blocked},
    {NULL},
};

void open_obstacles(lua_State *lua) {
    static const luaL_Reg ENGINE[] = {
        {"add_obstacle", engine_add_obstacle}, {"remove_obstacle", engine_remove_obstacle}, {NULL, NULL}};
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_AGENT_METHODS);
    define_builtins(lua, "agent", AGENT);
    push_table(lua, TABLE_WORLD);
    define_builtins(lua, "world", WORLD);
    lua_pop(lua, 3);
}
