/* Sets up a scene's Lua state: the standard libraries that it may have, the bindings, and the built-in scripts. */
#pragma once
#include "script/state.h"

void open_libraries(Scene *scene);

/* Adds functions that need no descriptor (api/binding.h) to the table on top, and names them "owner.name". */
void add_builtins(lua_State *lua, const char *owner, const luaL_Reg *functions);

/* For the standard libraries. The `owner` of a global is "". */
void replace_builtin(lua_State *lua, const char *owner, const char *name, lua_CFunction function);
void keep_stock(lua_State *lua, Stock stock, const char *owner, const char *name);
static inline int call_stock(lua_State *lua, Stock stock) { return scene_of(lua)->stock[stock](lua); }

void make_keys_weak(lua_State *lua, RegistryTable table);

/* Fills the metatable on top, and hides it from scenes. */
void fill_metatable(lua_State *lua, const char *type_name, const luaL_Reg *functions);

/* Pushes a built-in script's module, such as "scene.api.params". */
void push_module(lua_State *lua, const char *name);
void push_script_function(lua_State *lua, const char *module, const char *name);
