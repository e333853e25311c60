/* Printing without addresses, which differ between runs: tables and functions are numbered as they are first shown. */
#pragma once
#include "script/state.h"

void open_deterministic_names(lua_State *lua);

/* Like luaL_tolstring, with no address in it. */
const char *push_shown(lua_State *lua, int index, size_t *size);
