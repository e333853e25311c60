/* Moves every agent by its velocity, within its speed limit, the world's walls and the obstacles. The solver then
 * corrects those that are solid or that avoid others. */
#pragma once
#include "sim/world.h"

Status motion_solve(World *world);

typedef struct {
    const World *world;
    Species *species;
} Drift;

/* A job over rows, whose context is a Drift. */
WIDE_DECLARE(void, motion_drift, void *context, size_t begin, size_t end, int worker);
