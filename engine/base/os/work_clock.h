/* A clock for what a piece of work costs, which other programs' load does not move. */
#pragma once
#include "base/os/system.h"

#include <time.h>

/* Seconds for which the calling thread has run. Where that cannot be known, it is the plain clock. */
static inline double work_seconds(void) {
    struct timespec spent;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent) != 0) return system_seconds();
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}
