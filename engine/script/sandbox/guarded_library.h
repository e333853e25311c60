/* Replaces the standard functions through which a scene could catch a halt, or run out of the hook's reach. */
#pragma once
#include "script/state.h"

void open_guarded(lua_State *lua);

/* Like lua_call, within the limit on nesting, for a function that runs code in `inside`. Returns the stack's height. */
int call_nested(lua_State *lua, lua_State *inside, int arguments);
