/* What the rule compiler needs to know about the Lua state that a rule lives in. The script layer provides it.
 * The compiler calls these, and Lua itself, only inside the caller's protected call. */
#pragma once
#include "sim/world.h"

#include <lua.h>

typedef enum { THING_OTHER, THING_LUA_FUNCTION, THING_BUILTIN, THING_SPECIES, THING_FIELD, THING_ROUTE } ThingKind;

typedef struct {
    ThingKind kind;
    size_t index;                  /* of a species, a field or a route */
    const char *name;              /* of a builtin, such as "math.sin" or "vec.length" */
    const char *type;              /* as Lua names it */
    const struct Builtin *builtin; /* its descriptor, if it has one */
    bool is_function, is_table, has_metatable, has_own_equality;
} Thing;

typedef struct {
    lua_State *lua;
    World *world;
    /* Strings and objects keep their numbers until the host resets every rule. */
    Value (*read)(lua_State *lua, int index);
    void (*push)(lua_State *lua, Value value);
    Thing (*identify)(lua_State *lua, int index);
    /* Pushes what `agent[key]` gives for a name that is not a property or a variable, or nil. Pops the key. */
    void (*push_method)(lua_State *lua, size_t species);
    /* Pushes the table of a vector's methods. */
    void (*push_vec_methods)(lua_State *lua);
    void (*push_field)(lua_State *lua, size_t field);
    /* Pushes a function from an object and a name, such as "__lt", to that metamethod or nil. */
    void (*push_metamethod_getter)(lua_State *lua);
    /* Pushes three tables: from an object's number + 1 to it, from it to its number, and from an id to its agent. */
    void (*push_registers)(lua_State *lua);
    /* Reads the memory of a userdata, if that is a vector or an agent. Any thread may call it. */
    bool (*unbox)(const void *block, size_t size, Value *value);
    void (*push_script_function)(lua_State *lua, const char *module, const char *name);
} Host;

static inline Value value_of_integer(lua_Integer integer) {
    if (fabs((double)integer) < EXACT_INTEGERS) return value_of(KIND_INTEGER, (double)integer);
    return (Value){{KIND_LARGE, (uint32_t)((uint64_t)integer >> 32), (uint32_t)integer, 0}};
}
