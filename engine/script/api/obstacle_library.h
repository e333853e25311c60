/* Obstacles: what scripts/scene/api/obstacles.lua calls once it has checked a declaration, and how agents sense them.
 */
#pragma once
#include "script/state.h"

void open_obstacles(lua_State *lua);
