#include "base/limits.h"

#include <math.h>

enum { MEGABYTE = 1 << 20 };

const LimitInfo LIMITS[LIMIT_COUNT] = {
    [LIMIT_MEMORY] = {"--max-memory", "MB", "memory, Lua's and the engine's together",
                      "the scene needs more memory than the limit of %.15g MB. Does something grow without end?",
                      MEGABYTE, 2048},
    [LIMIT_AGENTS] = {"--max-agents", "N", "agents alive at once",
                      "there would be more agents than the limit of %.15g. Do they multiply without end?", 1, 5e6},
    [LIMIT_CELLS] = {"--max-cells", "N", "cells in all fields",
                     "there is a limit of %.15g cells in all fields. Give it a larger cell.", 1, 1e8},
    [LIMIT_FILE] = {"--max-file", "MB", "the size of a scene, module or data file",
                    "the file is larger than the limit of %.15g MB.", MEGABYTE, 64},
    [LIMIT_NESTING] = {"--max-nesting", "N", "modules and coroutines inside one another",
                       "modules or coroutines are nested deeper than the limit of %.15g. Does one start itself?", 1,
                       40},
    [LIMIT_OUTPUT] = {"--max-output", "MB", "what one step may print",
                      "the scene printed more at once than the output limit of %.15g MB. Is print in an endless loop?",
                      MEGABYTE, 16},
    [LIMIT_TIME] = {"--timeout", "SECONDS", "time for loading and setup, for one step, or for one measure",
                    "the scene was still busy after the time limit of %.15g s. Is there a loop that never ends?", 1,
                    INFINITY},
};

static double chosen[LIMIT_COUNT];

double limit_of(Limit limit) { return chosen[limit] > 0 ? chosen[limit] : LIMITS[limit].usual * LIMITS[limit].unit; }

void limit_set(Limit limit, double amount) { chosen[limit] = amount; }

Status limit_passed(Limit limit) {
    status_set_message(LIMITS[limit].complaint, limit_of(limit) / LIMITS[limit].unit);
#ifndef __EMSCRIPTEN__ /* a page has no flags */
    status_set_message("%s %s raises the limit.", status_message(), LIMITS[limit].flag);
#endif
    return STATUS_LIMIT;
}
