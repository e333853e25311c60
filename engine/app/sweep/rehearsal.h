/* Loading the scene with a few of a plan's settings before any run. It refuses a value that the scene would refuse,
 * and a scene that loads with no value at all. All zeros is a rehearsal that has not begun. */
#pragma once
#include "app/sweep/outcome.h"

typedef struct {
    size_t axis, position; /* the value that is tried next */
    bool loaded;
    char first_error[MESSAGE_SIZE];
} Rehearsal;

static inline bool rehearsal_is_over(const Rehearsal *rehearsal, const Plan *plan) {
    return rehearsal->position && rehearsal->axis >= plan->varied_count;
}

/* The run whose settings are to be loaded next. */
static inline size_t rehearsal_run(const Rehearsal *rehearsal, const Plan *plan) {
    return rehearsal->position * plan->axes[rehearsal->axis].stride;
}

/* Takes what came of that, and moves on. It fails if the sweep must not start. */
Status rehearsal_take(Rehearsal *rehearsal, const Plan *plan, const Outcome *outcome);
