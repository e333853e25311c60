/* `world`'s fields and methods, and what scripts/scene calls once it has checked a declaration. */
#pragma once
#include "script/state.h"

void open_world(lua_State *lua);
void publish_clock(Scene *scene);
