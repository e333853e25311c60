/* A rank first sends its plan's fingerprint, and from then on outcomes. Each message is answered with the next order,
 * or with an empty message when there is none. */
#include "app/sweep/workers.h"

#include "base/os/system.h"

/* MPI's own waiting would keep a core busy. */
static const double BETWEEN_PROBES = 0.001, WITHOUT_RANKS = 0.1;

Status workers_gather(Workers *workers, const Plan *plan) {
    *workers = (Workers){.plan = plan, .ranks = ranks_launched()};
    bool alone = workers->ranks.count <= 1;
    int cores = plan->arguments->options.threads;
    if (!cores) cores = alone ? MIN(system_cores(), PROCESS_MAX_AWAITED) : 1;
    int runners = alone ? (int)MIN((size_t)cores, plan->runs) : 1;
    workers->threads = cores / runners;
    for (; workers->runner_count < runners; workers->runner_count++) {
        TRY(ARRAY_PUSH(workers->idle, workers->runner_count));
        TRY(runner_start(&workers->runners[workers->runner_count], plan));
    }
    if (alone) return STATUS_OK;
    TRY(ranks_join(&workers->ranks));
    workers->joined = true;
    workers->ranks_busy = workers->ranks.rank == 0 ? workers->ranks.count - 1 : 0;
    return STATUS_OK;
}

static Status await_message(int *rank, void **message, size_t *size) {
    for (;; process_await(NULL, 0, BETWEEN_PROBES)) {
        TRY(ranks_receive(rank, message, size));
        if (*message) return STATUS_OK;
    }
}

static Status obey(Workers *workers, Order order) {
    Outcome *outcome;
    order.threads = workers->threads;
    TRY(runner_order(&workers->runners[0], order));
    TRY(runner_collect(&workers->runners[0], &outcome));
    ranks_send(0, outcome, outcome->size);
    memory_free(outcome);
    return STATUS_OK;
}

Status workers_follow(Workers *workers) {
    ranks_send(0, &workers->plan->fingerprint, sizeof workers->plan->fingerprint);
    for (;;) {
        void *order;
        size_t size;
        TRY(await_message(&(int){0}, &order, &size));
        Status status = size ? obey(workers, *(Order *)order) : STATUS_OK;
        memory_free(order);
        if (!size || status != STATUS_OK) return status;
    }
}

Status workers_assign(Workers *workers, size_t run) {
    int member = workers->idle.items[--workers->idle.count];
    Order order = {.run = run, .threads = workers->threads};
    if (member >= 0) return runner_order(&workers->runners[member], order);
    ranks_send(-member, &order, sizeof order);
    workers->ranks_busy++;
    return STATUS_OK;
}

static Status collect_from_ranks(Workers *workers, Outcome **outcome) {
    int rank;
    void *message;
    size_t size;
    TRY(ranks_receive(&rank, &message, &size));
    if (!message) return STATUS_OK;
    workers->ranks_busy--;
    bool greeting = size == sizeof workers->plan->fingerprint;
    bool agrees = !greeting || *(uint64_t *)message == workers->plan->fingerprint;
    if (greeting) memory_free(message);
    if (!greeting) *outcome = message;
    if (agrees) return ARRAY_PUSH(workers->idle, -rank);
    return FAIL(STATUS_ERROR, "rank %d has another scene, command line or version of Throng than rank 0.", rank);
}

Status workers_collect(Workers *workers, Outcome **outcome) {
    *outcome = NULL;
    int runner = process_await(workers->runners, (size_t)workers->runner_count, workers->joined ? 0 : WITHOUT_RANKS);
    if (runner >= 0) {
        TRY(ARRAY_PUSH(workers->idle, runner));
        return runner_collect(&workers->runners[runner], outcome);
    }
    if (!workers->joined) return STATUS_OK;
    TRY(collect_from_ranks(workers, outcome));
    if (!*outcome) process_await(workers->runners, 1, BETWEEN_PROBES);
    return STATUS_OK;
}

Status workers_try_loading(Workers *workers, size_t run, Outcome **outcome) {
    TRY(runner_order(&workers->runners[0], (Order){.run = run, .threads = 1, .load_only = true}));
    return runner_collect(&workers->runners[0], outcome);
}

static void release_ranks(Workers *workers) {
    for (void *greeting; workers->ranks_busy > 0; workers->ranks_busy--) {
        if (await_message(&(int){0}, &greeting, &(size_t){0}) != STATUS_OK) break;
        memory_free(greeting);
    }
    for (int rank = 1; rank < workers->ranks.count; rank++) ranks_send(rank, NULL, 0);
}

/* A rank that fails must not wait for the others: the launcher sees it end, and ends them. */
void workers_dismiss(Workers *workers, bool finished) {
    for (int i = 0; i < workers->runner_count; i++) process_end(&workers->runners[i]);
    if (workers->joined && finished && workers->ranks.rank == 0) release_ranks(workers);
    if (workers->joined && finished) ranks_leave();
    ARRAY_FREE(workers->idle);
}
