/* A rank first sends its plan's fingerprint, and from then on outcomes. Each message is answered with the next order,
 * or with an empty message when there is none. */
#include "app/sweep/workers.h"

#include "base/os/system.h"

/* MPI's own waiting would keep a core busy. */
static const double BETWEEN_PROBES = 0.001, WITHOUT_RANKS = 0.1;

Status crew_gather(Crew *crew, const Plan *plan) {
    *crew = (Crew){.plan = plan, .ranks = ranks_launched()};
    bool alone = crew->ranks.count <= 1;
    int cores = plan->arguments->options.threads;
    if (!cores) cores = alone ? MIN(system_cores(), PROCESS_MOST_AWAITED) : 1;
    int runners = alone ? (int)MIN((size_t)cores, plan->runs) : 1;
    crew->threads = cores / runners;
    for (; crew->runner_count < runners; crew->runner_count++) {
        TRY(ARRAY_PUSH(crew->idle, crew->runner_count));
        TRY(runner_start(&crew->runners[crew->runner_count], plan));
    }
    if (alone) return STATUS_OK;
    TRY(ranks_join(&crew->ranks));
    crew->joined = true;
    crew->ranks_busy = crew->ranks.rank == 0 ? crew->ranks.count - 1 : 0;
    return STATUS_OK;
}

static Status await_message(int *rank, void **message, size_t *size) {
    for (;; process_await(NULL, 0, BETWEEN_PROBES)) {
        TRY(ranks_receive(rank, message, size));
        if (*message) return STATUS_OK;
    }
}

static Status obey(Crew *crew, Order order) {
    Outcome *outcome;
    order.threads = crew->threads;
    TRY(runner_order(&crew->runners[0], order));
    TRY(runner_collect(&crew->runners[0], &outcome));
    ranks_send(0, outcome, outcome->size);
    memory_free(outcome);
    return STATUS_OK;
}

Status crew_follow(Crew *crew) {
    ranks_send(0, &crew->plan->fingerprint, sizeof crew->plan->fingerprint);
    for (;;) {
        void *order;
        size_t size;
        TRY(await_message(&(int){0}, &order, &size));
        Status status = size ? obey(crew, *(Order *)order) : STATUS_OK;
        memory_free(order);
        if (!size || status != STATUS_OK) return status;
    }
}

Status crew_assign(Crew *crew, size_t run) {
    int member = crew->idle.items[--crew->idle.count];
    Order order = {.run = run, .threads = crew->threads};
    if (member >= 0) return runner_order(&crew->runners[member], order);
    ranks_send(-member, &order, sizeof order);
    crew->ranks_busy++;
    return STATUS_OK;
}

static Status collect_from_ranks(Crew *crew, Outcome **outcome) {
    int rank;
    void *message;
    size_t size;
    TRY(ranks_receive(&rank, &message, &size));
    if (!message) return STATUS_OK;
    crew->ranks_busy--;
    bool greeting = size == sizeof crew->plan->fingerprint;
    bool agrees = !greeting || *(uint64_t *)message == crew->plan->fingerprint;
    if (greeting) memory_free(message);
    if (!greeting) *outcome = message;
    if (agrees) return ARRAY_PUSH(crew->idle, -rank);
    return FAIL(STATUS_ERROR, "rank %d has another scene, command line or version of Throng than rank 0.", rank);
}

Status crew_collect(Crew *crew, Outcome **outcome) {
    *outcome = NULL;
    int runner = process_await(crew->runners, (size_t)crew->runner_count, crew->joined ? 0 : WITHOUT_RANKS);
    if (runner >= 0) {
        TRY(ARRAY_PUSH(crew->idle, runner));
        return runner_collect(&crew->runners[runner], outcome);
    }
    if (!crew->joined) return STATUS_OK;
    TRY(collect_from_ranks(crew, outcome));
    if (!*outcome) process_await(crew->runners, 1, BETWEEN_PROBES);
    return STATUS_OK;
}

Status crew_try_loading(Crew *crew, size_t run, Outcome **outcome) {
    TRY(runner_order(&crew->runners[0], (Order){.run = run, .threads = 1, .load_only = true}));
    return runner_collect(&crew->runners[0], outcome);
}

static void release_ranks(Crew *crew) {
    for (void *greeting; crew->ranks_busy > 0; crew->ranks_busy--) {
        if (await_message(&(int){0}, &greeting, &(size_t){0}) != STATUS_OK) break;
        memory_free(greeting);
    }
    for (int rank = 1; rank < crew->ranks.count; rank++) ranks_send(rank, NULL, 0);
}

/* A rank that fails must not wait for the others: the launcher sees it end, and ends them. */
void crew_dismiss(Crew *crew, bool finished) {
    for (int i = 0; i < crew->runner_count; i++) process_end(&crew->runners[i]);
    if (crew->joined && finished && crew->ranks.rank == 0) release_ranks(crew);
    if (crew->joined && finished) ranks_leave();
    ARRAY_FREE(crew->idle);
}
