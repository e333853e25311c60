/* Makes a species from options that scripts/scene/api/species.lua has checked. */
#pragma once
#include "script/state.h"

/* (name, options, the names in options.vars) */
int engine_add_species(lua_State *lua);
int engine_tune_species(lua_State *lua); /* these two with the species in place of its name */
int engine_change_variables(lua_State *lua);
