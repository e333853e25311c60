#include "script/api/world_library.h"
#include "rules/builtins/lowerings.h"
#include "script/api/binding.h"
#include "script/api/searches.h"
#include "script/api/species_declaration.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"
#include "script/sandbox/sandbox.h"
#include "script/values.h"
#include "sim/maps/map.h"
#include "sim/query/cells.h"
#include "sim/query/neighborhood.h"

#include <string.h>

void publish_clock(Scene *scene) {
    lua_State *lua = scene->lua;
    push_table(lua, TABLE_WORLD);
    lua_pushinteger(lua, scene->world->steps);
    lua_setfield(lua, -2, "steps");
    lua_pushnumber(lua, world_time(scene->world));
    lua_setfield(lua, -2, "time");
    lua_pop(lua, 1);
}

static void publish_space(lua_State *lua) {
    const World *world = scene_of(lua)->world;
    push_table(lua, TABLE_WORLD);
    push_vec(lua, world->space.size);
    lua_setfield(lua, -2, "size");
    push_vec(lua, world->origin);
    lua_setfield(lua, -2, "origin");
    lua_pushnumber(lua, world->dt);
    lua_setfield(lua, -2, "dt");
    lua_pop(lua, 1);
}

static void world_offset(Call *call) {
    call->out[0].vec = space_offset(&call->world->space, call->in[1].vec, call->in[2].vec);
}

static int world_free_cell(lua_State *lua) {
    Scene *scene = scene_of(lua);
    if (!lua_istable(lua, 1)) script_error(lua, "free_cell needs a colon: world:free_cell().");
    if (scene->mode == MODE_RULE) require_sequence(lua, "pick a free cell");
    bool anywhere = lua_isnoneornil(lua, 2), found;
    Vec near = anywhere ? vec(0, 0, 0) : check_vec(lua, 2, "the position"), cell;
    double radius = anywhere ? INFINITY : check_number(lua, 3, "the radius");
    if (!vec_is_finite(near) || !(radius >= 0))
        script_error(lua, "free_cell needs a finite position, and a radius of 0 or more.");
    near = space_place(&scene->world->space, near);
    script_check(lua, cells_pick_free(scene->world, near, radius, scene->random, &scene->found, &cell, &found));
    push_value(lua, found ? value_of_vec(cell) : value_of(KIND_NIL, 0));
    return 1;
}

static void world_cell(Call *call) { call->out[0].vec = cell_center(call->world, call->in[1].vec); }

typedef struct {
    Neighborhood around;
    Vec offset;
    bool ended;
} CellLoop;

static int next_cell(lua_State *lua) {
    CellLoop *loop = lua_touserdata(lua, lua_upvalueindex(1));
    Vec cell;
    loop->ended = loop->ended || !neighborhood_next(&scene_of(lua)->world->space, &loop->around, &loop->offset, &cell);
    if (loop->ended) return 0;
    push_vec(lua, cell);
    return 1;
}

static NeighborhoodShape check_shape(lua_State *lua, int index) {
    if (lua_isnoneornil(lua, index)) return NEIGHBORHOOD_SQUARE;
    for (int shape = 0; shape < NEIGHBORHOOD_SHAPES && lua_type(lua, index) == LUA_TSTRING; shape++)
        if (strcmp(lua_tostring(lua, index), NEIGHBORHOOD_NAMES[shape]) == 0) return (NeighborhoodShape)shape;
    SCRIPT_FAIL(lua, "api/wrong-value", "the shape", "\"square\" or \"diamond\"", described(lua, index));
}

static int world_cells_around(lua_State *lua) {
    if (!lua_istable(lua, 1)) SCRIPT_FAIL(lua, "api/world-colon", "cells_around", "pos");
    Vec pos = check_position(lua, 2);
    double radius = lua_isnoneornil(lua, 3) ? 1 : check_radius(lua, 3);
    Neighborhood around = neighborhood_of(scene_of(lua)->world, pos, radius, check_shape(lua, 4));
    *(CellLoop *)lua_newuserdatauv(lua, sizeof(CellLoop), 0) = (CellLoop){around, neighborhood_start(&around)};
    lua_pushcclosure(lua, next_cell, 1);
    return 1;
}

static int world_stop(lua_State *lua) {
    Scene *scene = scene_of(lua);
    if (scene->mode != MODE_RULE) require_sequence(lua, "stop the run");
    scene->world->stopped = true;
    return 0;
}

/* (size, wrapping axes, dt) */
static int engine_shape_world(lua_State *lua) {
    World *world = scene_of(lua)->world;
    if (!world_is_blank(world)) SCRIPT_FAIL(lua, "api/world-too-late");
    Vec size = check_vec(lua, 1, "size");
    world->space = (Space){.size = size, .dims = size.z > 0 ? 3 : 2};
    for (int a = 0; a < world->space.dims; a++) world->space.wraps[a] = strchr(luaL_checkstring(lua, 2), 'x' + a);
    world->origin = vec(0, 0, 0);
    world->map_cell = 0;
    world->dt = luaL_checknumber(lua, 3);
    publish_space(lua);
    return 0;
}

static Choice to_choice(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index) ? CHOICE_UNSAID : lua_toboolean(lua, index) ? CHOICE_YES : CHOICE_NO;
}

/* (the file's name, scale, threshold, degrees, north_up) -> the side of its cells or 0, its shift, its stretch */
static int engine_load_map(lua_State *lua) {
    World *world = scene_of(lua)->world;
    const char *name = luaL_checkstring(lua, 1);
    MapOptions options = {luaL_checknumber(lua, 2), lua_tonumber(lua, 3), to_choice(lua, 4), to_choice(lua, 5)};
    Text file;
    Map map = {0};
    script_check(lua, read_stored_file(lua, name, &file));
    Status status = map_read(&map, name, file.bytes, file.size, &options);
    if (status == STATUS_OK) status = map_place(&map, name, &options, world);
    memory_free(file.bytes);
    map_release(&map);
    script_check(lua, status);
    if (*map.note) script_note_always(lua, map.note);
    publish_space(lua);
    lua_pushnumber(lua, world->map_cell);
    push_vec(lua, map.shift);
    push_vec(lua, map.stretch);
    return 3;
}

/* (origin, the side of a cell): what a map leaves besides its obstacles */
static int engine_recall_map(lua_State *lua) {
    World *world = scene_of(lua)->world;
    Vec origin = check_vec(lua, 1, "the origin"), size = world->space.size;
    double cell = check_number(lua, 2, "the cell");
    if (!(origin.x >= 0 && origin.x < size.x && origin.y >= 0 && origin.y < size.y && origin.z == 0) ||
        !(cell == 0 || (cell * MAP_MAX_CELLS * 2 >= vec_length(size) && cell <= vec_length(size))))
        script_error(lua, "the map does not fit the world.");
    world->origin = origin;
    world->map_cell = cell;
    publish_space(lua);
    return 0;
}

/* () -> such as "xy" */
static int engine_wrapping_axes(lua_State *lua) {
    const bool *wraps = scene_of(lua)->world->space.wraps;
    lua_pushfstring(lua, "%s%s%s", wraps[0] ? "x" : "", wraps[1] ? "y" : "", wraps[2] ? "z" : "");
    return 1;
}

static void replace_text(lua_State *lua, char **text, int index) {
    char *copy = memory_copy_string(luaL_checkstring(lua, index));
    if (!copy) script_check(lua, FAIL_NO_MEMORY());
    memory_free(*text);
    *text = copy;
}

/* (title, about) */
static int engine_describe_scene(lua_State *lua) {
    replace_text(lua, &scene_of(lua)->title, 1);
    replace_text(lua, &scene_of(lua)->about, 2);
    return 0;
}

/* (name, function) */
static int engine_add_measure(lua_State *lua) {
    Scene *scene = scene_of(lua);
    script_check(lua, ARRAY_RESERVE(scene->measures, scene->measures.count + 1));
    lua_settop(lua, 2);
    Measure measure = {.function = luaL_ref(lua, LUA_REGISTRYINDEX)};
    replace_text(lua, &measure.name, 1);
    scene->measures.items[scene->measures.count++] = measure;
    return 0;
}

void open_world(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"cell", {{ON_WORLD, "pos"}, {TAKES_POSITION, "the position"}}, {GIVES_DIRECTION}, .scalar = world_cell},
        {"cells_around", .binding = world_cells_around, .arguments = 4, .lower = lower_cells_around},
        {"free_cell", .binding = world_free_cell, .arguments = 3, .lower = lower_free_cell},
        {"offset",
         {{ON_WORLD, "from, to"}, {TAKES_VECTOR, "the first position"}, {TAKES_VECTOR, "the second position"}},
         {GIVES_VECTOR},
         .scalar = world_offset,
         .lower = lower_world_offset},
        {"stop", .binding = world_stop, .arguments = 1, .lower = lower_stop},
        {NULL},
    };
    static const luaL_Reg ENGINE[] = {
        {"add_measure", engine_add_measure},       {"add_species", engine_add_species},
        {"describe_scene", engine_describe_scene}, {"load_map", engine_load_map},
        {"recall_map", engine_recall_map},         {"shape_world", engine_shape_world},
        {"wrapping_axes", engine_wrapping_axes},   {NULL, NULL},
    };
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_WORLD);
    define_builtins(lua, "world", METHODS);
    lua_setfield(lua, -2, "world");
    lua_pop(lua, 1);
    publish_space(lua);
    publish_clock(scene_of(lua));
}
