/* A route's methods, and what scripts/scene/api/route.lua calls once it has checked a declaration. */
#pragma once
#include "script/state.h"

void open_routes(lua_State *lua);
bool to_route(lua_State *lua, int index, size_t *route);
size_t check_route(lua_State *lua, const char *method); /* the one before the colon */
