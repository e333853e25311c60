/* Finds a random free place for a new agent. */
#pragma once
#include "sim/world.h"

/* Fails if the obstacles leave no room. If only other solid agents are in the way, sets *crowded and overlaps them. */
Status placement_find(World *world, const Species *species, double radius, Vec *pos, bool *crowded);
