/* A thread pool that splits a range among its workers. The calling thread is worker 0.
 * Which worker gets which piece varies, so a job's result must not depend on it. */
#pragma once
#include "base/status.h"

#include <stddef.h>

enum { POOL_MAX_WORKERS = 256 };

typedef struct Pool Pool;
typedef void Job(void *context, size_t begin, size_t end, int worker);

Status pool_create(Pool **pool, int workers);
void pool_destroy(Pool *pool);
int pool_workers(const Pool *pool);

/* Covers [0, count) in pieces of `grain`, and returns when all are done. One piece never leaves the calling thread. */
void pool_run(Pool *pool, size_t count, size_t grain, Job *job, void *context);
