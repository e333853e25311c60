/* What a scene can reach outside itself: modules and data files beside it, and nothing else. */
#pragma once
#include "script/state.h"

void open_sandbox(lua_State *lua);

/* Pushes the decoded text of a file that the scene names, or raises why it cannot have it. */
void push_file(lua_State *lua, const char *name);

/* The same file as it is stored, with a zero byte after it. The caller frees it. */
Status read_stored_file(lua_State *lua, const char *name, Text *bytes);

/* The one way in which the scene's own code is loaded. Takes the text on top, keeps it in TABLE_SOURCES under the
 * chunk's name ("@fish.lua"), and replaces it with the function; or with a message, and returns false. */
bool load_chunk(lua_State *lua, const char *chunk_name);

/* Runs a scene's or a module's file, whose bytes are on top, and replaces them with its first result. */
void run_file(lua_State *lua, const char *name);
