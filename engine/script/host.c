#include "script/host.h"
#include "script/api/agent.h"
#include "script/api/binding.h"
#include "script/api/field_library.h"
#include "script/api/route_library.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/libraries.h"
#include "script/values.h"

static Thing identify(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    Thing thing = {.type = luaL_typename(lua, index), .is_function = lua_isfunction(lua, index)};
    thing.is_table = lua_istable(lua, index);
    thing.has_metatable = lua_getmetatable(lua, index);
    thing.has_own_equality = luaL_getmetafield(lua, index, "__eq") != LUA_TNIL;
    const Species *species = to_species(lua, index);
    const Field *field = to_field(lua, index);
    push_table(lua, TABLE_BUILTIN_NAMES);
    lua_pushvalue(lua, index);
    if (lua_rawget(lua, -2) == LUA_TSTRING) {
        thing.kind = THING_BUILTIN;
        thing.name = lua_tostring(lua, -1);
        thing.builtin = to_builtin(lua, index);
    } else if (species) {
        thing.kind = THING_SPECIES;
        thing.index = species->index;
    } else if (field) {
        thing.kind = THING_FIELD;
        thing.index = field->index;
    } else if (to_route(lua, index, &thing.index)) {
        thing.kind = THING_ROUTE;
    } else if (thing.is_function && !lua_iscfunction(lua, index)) {
        thing.kind = THING_LUA_FUNCTION;
    }
    lua_settop(lua, top);
    return thing;
}

static void push_vec_methods(lua_State *lua) { push_table(lua, TABLE_VEC); }

static int get_metamethod(lua_State *lua) { return luaL_getmetafield(lua, 1, lua_tostring(lua, 2)) != LUA_TNIL; }
static void push_metamethod_getter(lua_State *lua) { lua_pushcfunction(lua, get_metamethod); }

static void push_registers(lua_State *lua) {
    push_table(lua, TABLE_OBJECTS);
    push_table(lua, TABLE_NUMBERS);
    push_table(lua, TABLE_AGENTS);
}

static bool unbox(const void *block, size_t size, Value *value) {
    const Agent *agent = unbox_agent(block, size);
    const Vec *vector = unbox_vec(block, size);
    if (agent || vector) *value = agent ? value_of_agent(*agent) : value_of_vec(*vector);
    return agent || vector;
}

Host host_of(Scene *scene) {
    return (Host){scene->lua,       scene->world, read_value,
                  push_value,       identify,     push_method,
                  push_vec_methods, push_field,   push_metamethod_getter,
                  push_registers,   unbox,        push_script_function};
}
