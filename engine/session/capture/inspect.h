/* The inspected agent, and what its rule senses.
 *
 * Senses are noted by scripts/scene/session/senses.lua, which stands in for the agent's methods while the interpreter
 * runs its rule. A compiled rule that leaves Lua's tables and variables alone is rehearsed for the one agent and then
 * dropped, like a step that failed. Any other rule is interpreted while it is inspected, and its senses are those of
 * its last real step. */
#pragma once
#include "session/viewer.h"

void open_inspection(lua_State *lua);

/* The living agent whose id ends in the same 32 bits, as frames have it, or all zeros. */
Agent find_living_agent(const World *world, int64_t id);

/* Tells the built-in scripts which agent, if any, the viewer that they are about to serve inspects. */
void tell_inspector(lua_State *lua, Agent inspected);

/* If some viewer inspects this agent, and it is in its own rule, replaces the method on top by one that notes what it
 * senses. */
void spy_on_method(lua_State *lua, Agent agent, int name);
bool inspects_species(const void *audience, const Species *species);

Status capture_senses(Viewer *viewer);
