/* Those who do a sweep's runs: runners on this machine, and under MPI the other ranks, each with one runner. */
#pragma once
#include "app/sweep/ranks.h"
#include "app/sweep/runner.h"

typedef struct {
    const Plan *plan;
    Ranks ranks;
    bool joined;
    Process runners[PROCESS_MAX_AWAITED];
    int runner_count, threads;
    ARRAY(int) idle; /* a runner's index, or a rank's negative */
    int ranks_busy;  /* those that owe a message */
} Workers;

/* Call workers_dismiss whatever it returns. */
Status workers_gather(Workers *workers, const Plan *plan);
void workers_dismiss(Workers *workers, bool finished);

/* What every rank but 0 does, until there are no more runs. */
Status workers_follow(Workers *workers);

/* The rest is for rank 0. */
static inline bool workers_has_idle(const Workers *workers) { return workers->idle.count > 0; }
Status workers_assign(Workers *workers, size_t run);

/* Waits a moment at most. *outcome is NULL if no run has ended. */
Status workers_collect(Workers *workers, Outcome **outcome);

/* Loads the scene with a run's settings, before any run is assigned. */
Status workers_try_loading(Workers *workers, size_t run, Outcome **outcome);
