/* `next` and `pairs` in an order that depends only on a table's keys, and `table.sort` that keeps ties in order. */
#pragma once
#include "script/state.h"

void open_deterministic_order(lua_State *lua);
