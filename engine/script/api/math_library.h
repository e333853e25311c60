/* Replaces the parts of `math` that would differ between platforms or between runs. */
#pragma once
#include "script/state.h"

void open_math(lua_State *lua);
