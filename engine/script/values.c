#include "script/values.h"
#include "script/api/agent.h"
#include "script/api/vec_library.h"
#include "script/apply.h"
#include "script/errors.h"
#include "script/sequence/calls.h"

#include <string.h>

enum { FEW_NUMBERS = 4096 };

static double new_number(lua_State *lua, int index) {
    Scene *scene = scene_of(lua);
    World *world = scene->world;
    if (!scene->free_numbers.count) {
        script_check(lua, ARRAY_RESERVE(scene->free_numbers, world->palette.count + 1));
        script_check(lua, ARRAY_PUSH(world->palette, 0));
        scene->free_numbers.items[scene->free_numbers.count++] = (uint32_t)world->palette.count - 1;
    }
    uint32_t number = scene->free_numbers.items[--scene->free_numbers.count];
    push_table(lua, TABLE_OBJECTS);
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, number + 1);
    push_table(lua, TABLE_NUMBERS);
    lua_pushvalue(lua, index);
    lua_pushinteger(lua, number);
    lua_rawset(lua, -3);
    lua_pop(lua, 2);
    Color *color = &world->palette.items[number];
    if (lua_type(lua, index) != LUA_TSTRING || !color_parse(lua_tostring(lua, index), color)) *color = 0;
    return number;
}

static double number_of(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_NUMBERS);
    lua_pushvalue(lua, index);
    double number = lua_rawget(lua, -2) == LUA_TNIL ? new_number(lua, index) : lua_tonumber(lua, -1);
    lua_pop(lua, 2);
    return number;
}

Value read_value(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return value_of(KIND_NIL, 0);
    case LUA_TBOOLEAN: return value_of(lua_toboolean(lua, index) ? KIND_TRUE : KIND_FALSE, 0);
    case LUA_TNUMBER:
        return lua_isinteger(lua, index) ? value_of_integer(lua_tointeger(lua, index))
                                         : value_of(KIND_FLOAT, lua_tonumber(lua, index));
    case LUA_TSTRING: return value_of(KIND_STRING, number_of(lua, index));
    default: break;
    }
    const Vec *vector = to_vec(lua, index);
    if (vector) return value_of_vec(*vector);
    const Agent *agent = to_agent(lua, index);
    return agent ? value_of_agent(*agent) : value_of(KIND_OBJECT, number_of(lua, index));
}

/* The sign of a NaN depends on the order of operands in machine code, and would show in print. */
static double plain_nan(double x) { return isnan(x) ? NAN : x; }

void push_value(lua_State *lua, Value value) {
    switch (value_kind(value)) {
    case KIND_FALSE:
    case KIND_TRUE: lua_pushboolean(lua, value.kind == KIND_TRUE); break;
    case KIND_INTEGER: lua_pushinteger(lua, (lua_Integer)value.x); break;
    case KIND_LARGE: lua_pushinteger(lua, (lua_Integer)((uint64_t)value.x << 32 | (uint64_t)value.y)); break;
    case KIND_FLOAT: lua_pushnumber(lua, plain_nan(value.x)); break;
    case KIND_VECTOR: push_vec(lua, vec(plain_nan(value.x), plain_nan(value.y), plain_nan(value.z))); break;
    case KIND_AGENT: push_agent(lua, value_agent(value)); break;
    case KIND_STRING:
    case KIND_OBJECT:
        push_table(lua, TABLE_OBJECTS);
        lua_rawgeti(lua, -1, (lua_Integer)value.x + 1);
        lua_remove(lua, -2);
        break;
    default: lua_pushnil(lua);
    }
}

static void mark(bool *held, Value value) {
    if (value.kind == KIND_STRING || value.kind == KIND_OBJECT) held[(size_t)value.x] = true;
}

static void mark_species(bool *held, const Species *species) {
    for (size_t i = 0; i < species->variables.count; i++) {
        const Variable *variable = &species->variables.items[i];
        if (!(variable->kinds & (KINDS(KIND_STRING) | KINDS(KIND_OBJECT)))) continue;
        mark(held, variable->first);
        for (size_t n = 0; n < variable->objects.count; n++) held[(size_t)variable->objects.items[n]] = true;
        for (size_t row = 0; row < species->rows; row++) mark(held, species_get(species, (int)i, row, COPY_NOW));
    }
}

static void free_number(Scene *scene, uint32_t number) {
    lua_State *lua = scene->lua;
    push_table(lua, TABLE_OBJECTS);
    push_table(lua, TABLE_NUMBERS);
    if (lua_rawgeti(lua, -2, number + 1) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawset(lua, -3);
        lua_pushnil(lua);
        lua_rawseti(lua, -3, number + 1);
        scene->free_numbers.items[scene->free_numbers.count++] = number;
    }
}

void sweep_values(Scene *scene) {
    const World *world = scene->world;
    size_t in_use = world->palette.count - scene->free_numbers.count;
    /* The limit is set a step after a sweep, when the rules have taken again what they need. */
    if (!scene->sweep_at) scene->sweep_at = in_use * 2 + world_population(world) / 8 + FEW_NUMBERS;
    if (in_use < scene->sweep_at) return;
    bool *held = memset(lua_newuserdatauv(scene->lua, world->palette.count, 0), 0, world->palette.count);
    int top = lua_gettop(scene->lua);
    for (size_t i = 0; i < world->species.count; i++) {
        mark_species(held, world_species(world, i));
        rule_reset(scene->species.items[i].rule);
    }
    for (size_t i = 0; i < scene->fields.count; i++) rule_reset(scene->fields.items[i].rule);
    reset_applied(scene);
    reset_sequences(scene);
    for (uint32_t number = 0; number < world->palette.count; number++) {
        if (!held[number]) free_number(scene, number);
        lua_settop(scene->lua, top);
    }
    lua_pop(scene->lua, 1);
    scene->sweep_at = 0;
}
