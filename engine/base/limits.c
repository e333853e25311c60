#include "base/limits.h"

#include <math.h>

enum { MEGABYTE = 1 << 20 };

const LimitInfo LIMITS[LIMIT_COUNT] = {
    [LIMIT_MEMORY] = {"--max-memory", "MB", "memory, Lua's and the engine's together", "limit/memory", MEGABYTE, 2048},
    [LIMIT_AGENTS] = {"--max-agents", "N", "agents alive at once", "limit/agents", 1, 5e6},
    [LIMIT_CELLS] = {"--max-cells", "N", "cells in all fields", "limit/cells", 1, 1e8},
    [LIMIT_FILE] = {"--max-file", "MB", "the size of a scene, module or data file", "limit/file", MEGABYTE, 64},
    [LIMIT_NESTING] = {"--max-nesting", "N", "modules and coroutines inside one another", "limit/nesting", 1, 40},
    [LIMIT_OUTPUT] = {"--max-output", "MB", "what one step may print", "limit/output", MEGABYTE, 16},
    [LIMIT_TIME] = {"--timeout", "SECONDS", "time for loading and setup, for one step, or for one measure",
                    "limit/time", 1, INFINITY},
};

static double chosen[LIMIT_COUNT];

double limit_of(Limit limit) { return chosen[limit] > 0 ? chosen[limit] : LIMITS[limit].usual * LIMITS[limit].unit; }

void limit_set(Limit limit, double amount) { chosen[limit] = amount; }

Status limit_passed(Limit limit) {
    status_set_coded(MESSAGE(LIMITS[limit].code, limit_of(limit) / LIMITS[limit].unit));
#ifndef __EMSCRIPTEN__ /* a page has no flags */
    status_append(as_phrase("hint/raise-limit", LIMITS[limit].flag));
#endif
    return STATUS_LIMIT;
}
