/* One run of a plan, and what came of it. An outcome is one flat block, so it passes unchanged between processes,
 * between ranks and into the journal. Free it with memory_free. */
#pragma once
#include "app/sweep/inputs.h"

#include <stdatomic.h>

typedef struct {
    uint64_t size, run;
    int64_t steps; /* for a failed run, the step that failed; 0 is loading and setup */
    double dt;
    double time_limit; /* what it ran into, or 0 */
    uint64_t status;
    uint64_t measure_count;
    uint64_t sampled_count, sample_count; /* a sample is a step and the first `sampled_count` measures */
    double numbers[]; /* the final measures, the samples, then as text the error, names and inputs */
} Outcome;

static inline const double *outcome_sample(const Outcome *outcome, size_t sample) {
    return outcome->numbers + outcome->measure_count + sample * (1 + outcome->sampled_count);
}

static inline const char *outcome_error(const Outcome *outcome) {
    return (const char *)outcome_sample(outcome, outcome->sample_count);
}

/* The names of the measures follow the error, one after another. */
static inline const char *outcome_next_name(const char *text) { return text + strlen(text) + 1; }

/* The files that the run read, as inputs.h lists them. */
Span outcome_inputs(const Outcome *outcome);

/* Which of its measures has this name, or -1. */
int outcome_find(const Outcome *outcome, const char *name);

/* How another process sees that a run is getting on. */
typedef struct {
    _Atomic int64_t calls, step;
} Pulse;

typedef struct {
    uint64_t run;
    int32_t threads;
    int32_t load_only; /* to learn whether the scene takes the run's settings */
} Order;

/* These return NULL only when there is no memory. */
Outcome *outcome_of_running(const Plan *plan, Order order, Pulse *pulse);
Outcome *outcome_of_failure(uint64_t run, int64_t step, const char *error);
