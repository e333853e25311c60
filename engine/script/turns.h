/* The steps of species and fields that have an `order`: one agent or cell after another, each free to change anything.
 *
 * A turn is code in sequence like any other. It draws from the world's one stream of random numbers, so undoing a turn
 * means resetting one counter. The shuffle draws from that stream too, before the first turn: it is that of
 * Species:shuffled, for the agents in order of id or the cells row by row. */
#pragma once
#include "script/state.h"

/* Runs them all, in order of declaration. Agents with an id above `last_id` were born in this step, and wait. */
void run_turns(Scene *scene, int64_t last_id);

/* Gives the built-in scripts engine.set_order. */
void open_turns(lua_State *lua);
