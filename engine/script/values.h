/* Between Lua's values and the engine's (sim/value.h). Strings and objects cross as numbers that this file hands out.
 */
#pragma once
#include "script/state.h"

Value read_value(lua_State *lua, int index);
void push_value(lua_State *lua, Value value);

/* Frees the numbers of strings and objects that no agent holds, once there are many. Call between steps. */
void sweep_values(Scene *scene);
