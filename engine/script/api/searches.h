/* agent:neighbors, agent:nearest and Species:near, for the interpreter. */
#pragma once
#include "script/state.h"

void open_searches(lua_State *lua);

/* Pushes an iterator over `count` agents with their offsets, and returns the list for the caller to fill. */
typedef struct {
    Agent agent;
    Vec offset;
} Listed;
Listed *push_agent_iterator(lua_State *lua, size_t count, bool with_offsets);
