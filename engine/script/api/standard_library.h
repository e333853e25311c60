/* The parts of Lua's own libraries that scenes get. They are listed, because builds of Lua differ in what they add. */
#pragma once
#include "script/state.h"

void open_standard(lua_State *lua);
