/* The way into the built-in scripts that explain a beginner's mistakes: scripts/scene/explain/. */
#pragma once
#include "script/state.h"

void open_teaching(lua_State *lua);

/* Rewords scene->raised for a beginner, or leaves it if there is no time or memory for that. It never raises. */
void explain_raised(lua_State *lua);

/* Raises if the loaded scene has a function such as scene.setpu, which nothing would call. */
void check_callbacks(lua_State *lua);

/* Gives the notes that every run of the loaded code needs, since its seed may not settle it. */
void note_unsteady_code(lua_State *lua);
