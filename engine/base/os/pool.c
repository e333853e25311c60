#include "base/os/pool.h"

#include "base/memory.h"
#include "base/os/system.h"
#include "base/os/thread.h"

#include <assert.h>
#include <math.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>

/* The jobs of a step follow each other faster than a sleeping thread wakes, so workers wait this long awake. */
static const double SPIN_SECONDS = 500e-6;

/* Each worker starts on its own share of the pieces, which its cache holds from the job before. */
typedef struct {
    alignas(CACHE_LINE) atomic_size_t next;
    size_t end;
    Pool *pool;
    Thread *thread;
} Worker;

struct Pool {
    Worker *workers;
    int worker_count;
    Job *job;
    void *context;
    size_t count, grain;
    atomic_uint round; /* odd while a job is open to workers */
    atomic_int inside, asleep;
    atomic_bool closing;
    Monitor *monitor;
};

static void run_piece(const Pool *pool, size_t piece, int worker) {
    size_t begin = piece * pool->grain;
    pool->job(pool->context, begin, MIN(begin + pool->grain, pool->count), worker);
}

static void take_pieces(Pool *pool, int worker) {
    for (int i = 0; i < pool->worker_count; i++) {
        Worker *owner = &pool->workers[(worker + i) % pool->worker_count];
        for (size_t piece; (piece = atomic_fetch_add(&owner->next, 1)) < owner->end;) run_piece(pool, piece, worker);
    }
}

static bool has_news(Pool *pool, unsigned seen) { return pool->round != seen || pool->closing; }

static void wait_for_news(Pool *pool, unsigned seen) {
    for (double until = system_seconds() + SPIN_SECONDS; system_seconds() < until; sched_yield())
        if (has_news(pool, seen)) return;
    monitor_lock(pool->monitor);
    pool->asleep++;
    while (!has_news(pool, seen)) monitor_wait(pool->monitor, INFINITY);
    pool->asleep--;
    monitor_unlock(pool->monitor);
}

static void wake_workers(Pool *pool) {
    monitor_lock(pool->monitor);
    monitor_wake_all(pool->monitor);
    monitor_unlock(pool->monitor);
}

static void work(void *argument) {
    Worker *worker = argument;
    Pool *pool = worker->pool;
    while (!pool->closing) {
        unsigned round = pool->round;
        if (round % 2) {
            pool->inside++;
            if (pool->round == round) take_pieces(pool, (int)(worker - pool->workers));
            pool->inside--;
        }
        wait_for_news(pool, round);
    }
}

Status pool_create(Pool **created, int workers) {
    assert(workers >= 1 && workers <= POOL_MAX_WORKERS);
    Pool *pool = memory_new(1, sizeof *pool);
    if (!pool) return FAIL_NO_MEMORY();
    pool->workers = memory_new_aligned((size_t)workers, sizeof(Worker));
    Status status = pool->workers ? monitor_create(&pool->monitor) : FAIL_NO_MEMORY();
    for (pool->worker_count = 1; status == STATUS_OK && pool->worker_count < workers;) {
        Worker *worker = &pool->workers[pool->worker_count];
        worker->pool = pool;
        status = thread_start(&worker->thread, work, worker);
        pool->worker_count += status == STATUS_OK;
    }
    if (status != STATUS_OK) pool_destroy(pool);
    *created = status == STATUS_OK ? pool : NULL;
    return status;
}

void pool_destroy(Pool *pool) {
    if (!pool) return;
    pool->closing = true;
    if (pool->monitor) wake_workers(pool);
    for (int i = 1; i < pool->worker_count; i++) thread_join(pool->workers[i].thread);
    monitor_destroy(pool->monitor);
    memory_free(pool->workers);
    memory_free(pool);
}

int pool_workers(const Pool *pool) { return pool->worker_count; }

void pool_run(Pool *pool, size_t count, size_t grain, Job *job, void *context) {
    assert(grain > 0);
    assert(pool->round % 2 == 0);
    size_t pieces = (count + grain - 1) / grain, workers = (size_t)pool->worker_count;
    pool->job = job;
    pool->context = context;
    pool->count = count;
    pool->grain = grain;
    if (pieces < 2 || workers < 2) {
        for (size_t piece = 0; piece < pieces; piece++) run_piece(pool, piece, 0);
        return;
    }
    for (size_t i = 0; i < workers; i++) {
        pool->workers[i].next = pieces * i / workers;
        pool->workers[i].end = pieces * (i + 1) / workers;
    }
    pool->round++;
    if (pool->asleep) wake_workers(pool);
    take_pieces(pool, 0);
    pool->round++;
    while (pool->inside) sched_yield();
}
