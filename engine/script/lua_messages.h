/* Between diagnostics and Lua. An error travels through Lua as a string, which is what a scene's pcall gets. One that
 * the engine raised is known again by that string's identity. Any other is Lua's own or the scene's, and has only its
 * words: its place is read from them here, and its kind in scripts/scene/explain/lua_errors.lua. Nothing else reads a
 * message's words. */
#pragma once
#include "script/state.h"

/* A built-in script writes a message as a list of its code and arguments, or a one-off as a string. */
void read_message(lua_State *lua, int index, Message *message);
void push_phrase(lua_State *lua, MessageArgument phrase); /* or nil for AS_NOTHING */

/* Lets the string on top stand for scene->raised. */
void remember_raised(lua_State *lua);
bool was_raised(lua_State *lua, int index);

/* Makes scene->raised say what the error at `index` does. It has a place if the error names one of the user's files. */
void recognise_error(lua_State *lua, int index);

/* The same for what Lua says of a file that it could not load. */
void recognise_syntax_error(lua_State *lua, int index, const char *file);
