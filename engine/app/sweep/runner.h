/* A runner is a process that takes orders, one at a time, and answers each with an outcome. It gives every run a
 * process of its own, so a run that hangs or crashes costs only that run. End it with process_end. */
#pragma once
#include "app/sweep/outcome.h"
#include "base/os/process.h"

/* How long one call into the scene may take, in seconds. */
double runner_time_limit(const Plan *plan);

/* Start runners before MPI, which has threads. */
Status runner_start(Process *runner, const Plan *plan);
Status runner_order(Process *runner, Order order);
Status runner_collect(Process *runner, Outcome **outcome);
