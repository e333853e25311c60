/* Agents as Lua values. While anything refers to an agent there is exactly one, so it can be a table's key. */
#pragma once
#include "script/state.h"

void open_agents(lua_State *lua);
void push_agent(lua_State *lua, Agent agent);
const Agent *unbox_agent(const void *block, size_t size); /* from a userdata's memory, or NULL */
const Agent *to_agent(lua_State *lua, int index);
Agent check_self(lua_State *lua, const char *method);
void require_writable(lua_State *lua, Agent agent); /* raises unless the running code may change it */
void push_method(lua_State *lua, size_t species);   /* replaces the key on top */

/* The row of an agent that can still be read, and which copy the running code sees of it. */
size_t readable_row(lua_State *lua, Agent agent, Copy *copy);
