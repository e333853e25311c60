/* The names by which snapshots know built-in functions and tables, such as "math.sin". Only what a scene can reach has
 * one, so a snapshot can ask for nothing more. TABLE_PUBLIC maps names to values, and each value to its best name. */
#pragma once
#include "script/state.h"

/* Call once the libraries are open, before any of the scene's code has run. */
void name_public_values(lua_State *lua);
