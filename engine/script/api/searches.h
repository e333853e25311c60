/* agent:neighbors, nearest and random_neighbor, and Species:near and at, for the interpreter. */
#pragma once
#include "script/state.h"

void open_searches(lua_State *lua);
Vec check_position(lua_State *lua, int index); /* finite, and with no z in a flat world */
double check_radius(lua_State *lua, int index);

/* Pushes an iterator over `count` agents with their offsets, and returns the list for the caller to fill. */
typedef struct {
    Agent agent;
    Vec offset;
} Listed;
Listed *push_agent_iterator(lua_State *lua, size_t count, bool with_offsets);
