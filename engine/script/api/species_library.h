/* A species' own methods. To Lua it is an ordinary table, which holds whatever the scene adds to it. */
#pragma once
#include "script/state.h"

void open_species(lua_State *lua);
Species *to_species(lua_State *lua, int index);
Species *check_species(lua_State *lua, const char *method); /* the one before the colon */
