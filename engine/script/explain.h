/* The way into the built-in scripts that explain a beginner's mistakes: scripts/scene/explain/. */
#pragma once
#include "script/state.h"

void open_teaching(lua_State *lua);

/* Rewords the message on top for a beginner, or leaves it if there is no time or memory for that. It never raises. */
void teach_from_error(lua_State *lua, bool of_syntax);

/* Raises if the loaded scene has a function such as scene.setpu, which nothing would call. */
void check_callbacks(lua_State *lua);
