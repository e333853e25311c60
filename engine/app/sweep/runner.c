#include "app/sweep/runner.h"

#include "base/os/clock.h"

enum { DEFAULT_TIME_LIMIT = 60, ATTEMPTS = 2 };

static const double TICK = 0.05;

typedef struct {
    const Plan *plan;
    Order order;
    Pulse *pulse;
} Assignment;

double runner_time_limit(const Plan *plan) {
    return plan->arguments->timeout > 0 ? plan->arguments->timeout : DEFAULT_TIME_LIMIT;
}

Status runner_order(Process *runner, Order order) { return process_send(runner, &order, sizeof order); }

Status runner_collect(Process *runner, Outcome **outcome) {
    void *message;
    Status status = process_receive(runner, &message, &(size_t){0});
    *outcome = message;
    return status;
}

static void do_run(Process *runner, void *context) {
    const Assignment *assignment = context;
    Outcome *outcome = outcome_of_running(assignment->plan, assignment->order, assignment->pulse);
    if (outcome) process_send(runner, outcome, outcome->size);
    memory_free(outcome);
}

static bool ends_in_time(const Assignment *assignment, const Process *run) {
    Stopwatch stopwatch = stopwatch_start();
    double call_began = 0;
    for (int64_t calls = 0; process_await(run, 1, TICK) < 0;) {
        double now = stopwatch_read(&stopwatch);
        int64_t calls_now = assignment->pulse->calls;
        if (calls_now != calls) call_began = now;
        calls = calls_now;
        if (now - call_began >= runner_time_limit(assignment->plan)) return false;
    }
    return true;
}

/* A run that was killed from outside is not at fault, so it gets another attempt. */
static Outcome *carry_out(Assignment *assignment) {
    const char *ending = NULL;
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        assignment->pulse->calls = assignment->pulse->step = 0;
        Process run;
        if (process_start(&run, do_run, assignment) != STATUS_OK) return NULL;
        Outcome *outcome = NULL;
        bool in_time = ends_in_time(assignment, &run);
        if (in_time) runner_collect(&run, &outcome);
        ending = process_end(&run);
        if (!in_time)
            return outcome_of_timeout(assignment->order.run, assignment->pulse->step,
                                      runner_time_limit(assignment->plan));
        if (outcome) return outcome;
    }
    char error[MESSAGE_SIZE];
    snprintf(error, sizeof error, "the run's process ended early: %s", ending ? ending : "it gave no reason");
    return outcome_of_failure(assignment->order.run, assignment->pulse->step, error);
}

static void serve(Process *sweep, void *plan) {
    Assignment assignment = {.plan = plan, .pulse = process_shared_memory(sizeof(Pulse))};
    void *order;
    while (assignment.pulse && process_receive(sweep, &order, &(size_t){0}) == STATUS_OK) {
        assignment.order = *(Order *)order;
        memory_free(order);
        Outcome *outcome = carry_out(&assignment);
        Status status = outcome ? process_send(sweep, outcome, outcome->size) : STATUS_ERROR;
        memory_free(outcome);
        if (status != STATUS_OK) return;
    }
}

Status runner_start(Process *runner, const Plan *plan) { return process_start(runner, serve, (void *)plan); }
