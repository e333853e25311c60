/* Species:random and sample, and the way into scripts/scene/api/choosing.lua for every word that takes a function.
 * A binding checks the arguments and calls the script; rules/builtins/lower_choosing.c checks them and inlines it. */
#pragma once
#include "script/state.h"

void open_choosing(lua_State *lua);

/* Raises unless the argument is a function or nil. */
void check_where(lua_State *lua, int index, const char *method);

/* Calls a function of the script with all that is on the stack, and returns the number of its results. */
int call_choosing(lua_State *lua, const char *name);

/* The same, for a word of a species. In a rule its functions see every agent as it was when the rules began, so that
 * all who ask get one answer. A function that names the asking agent sees that one as it is. */
int survey_species(lua_State *lua, const char *name);
