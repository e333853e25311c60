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
    uint32_t status;
    uint32_t summarised; /* 1 if the means and then the peaks follow the final measures */
    uint64_t measure_count;
    uint64_t sampled_count, sample_count; /* a sample is a step and the first `sampled_count` measures */
    double numbers[]; /* the final measures, the samples, then as text the error, names and inputs */
} Outcome;

/* How many numbers it has for each measure: the kinds of summary below this. */
static inline size_t outcome_summaries(const Outcome *outcome) { return outcome->summarised ? SUMMARY_STOP : 1; }

/* NaN for a measure of -1, and for what the run did not record. */
double outcome_value(const Outcome *outcome, int measure, RunSummary summary);

static inline const double *outcome_sample(const Outcome *outcome, size_t sample) {
    return outcome->numbers + outcome->measure_count * outcome_summaries(outcome) +
           sample * (1 + outcome->sampled_count);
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
    void (*announce)(double step); /* before each call, where there is no memory to share; or NULL */
} Pulse;

typedef struct {
    uint64_t run;
    int32_t threads;
    int32_t load_only; /* to learn whether the scene takes the run's settings */
} Order;

/* These return NULL only when there is no memory. */
Outcome *outcome_of_running(const Plan *plan, Order order, Pulse *pulse);
Outcome *outcome_of_failure(uint64_t run, int64_t step, const char *error);
Outcome *outcome_of_timeout(uint64_t run, int64_t step, double limit);
