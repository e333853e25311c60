/* The inspected agent, and what its rule senses.
 *
 * Senses are noted by scripts/scene/session/senses.lua, which stands in for the agent's methods while the interpreter
 * runs its rule. A compiled rule has no effects of its own, so it is rehearsed for the one agent and then dropped, like
 * a step that failed. Any other rule might change Lua's variables, so its senses are those of its last real step. */
#pragma once
#include "script/state.h"

void open_live(lua_State *lua);

/* If this is the inspected agent in its own rule, replaces the method on top by one that notes what it senses. */
void live_spy_on_method(lua_State *lua, Agent agent, int name);
