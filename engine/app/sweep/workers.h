/* Those who do a sweep's runs: runners on this machine, and under MPI the other ranks, each with one runner. */
#pragma once
#include "app/sweep/ranks.h"
#include "app/sweep/runner.h"

typedef struct {
    const Plan *plan;
    Ranks ranks;
    bool joined;
    Process runners[PROCESS_MOST_AWAITED];
    int runner_count, threads;
    ARRAY(int) idle; /* a runner's index, or a rank's negative */
    int ranks_busy;  /* those that owe a message */
} Crew;

/* Call crew_dismiss whatever it returns. */
Status crew_gather(Crew *crew, const Plan *plan);
void crew_dismiss(Crew *crew, bool finished);

/* What every rank but 0 does, until there are no more runs. */
Status crew_follow(Crew *crew);

/* The rest is for rank 0. */
static inline bool crew_has_idle(const Crew *crew) { return crew->idle.count > 0; }
Status crew_assign(Crew *crew, size_t run);

/* Waits a moment at most. *outcome is NULL if no run has ended. */
Status crew_collect(Crew *crew, Outcome **outcome);

/* Loads the scene with a run's settings, before any run is assigned. */
Status crew_try_loading(Crew *crew, size_t run, Outcome **outcome);
