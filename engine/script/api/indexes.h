/* Choosing the spatial index, what it costs, and a species' clusters. */
#pragma once
#include "script/state.h"

void open_indexes(lua_State *lua);
