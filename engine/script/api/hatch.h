/* agent:hatch. A child is a copy of its parent's variables at the call, and of their tables at its birth. */
#pragma once
#include "script/state.h"

int agent_hatch(lua_State *lua);

/* Makes the child that a birth's values describe (sim/outbox.h). */
Agent give_birth(lua_State *lua, Species *species, const Value *values, size_t count);
