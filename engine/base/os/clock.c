#define _GNU_SOURCE
#include "base/os/clock.h"

#include "base/os/system.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

/* A long gap still counts a little, so that a limit is reached even on a machine that is always late. */
static const double LONGEST_GAP = 0.25, LONG_GAP_COUNTS_AS = 0.01;

double work_seconds(void) {
    struct timespec spent;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent) != 0) return system_seconds();
    return (double)spent.tv_sec + (double)spent.tv_nsec / 1e9;
}

static double take_reading(const char *file) {
    if (!file) return system_seconds();
    struct stat about;
    return stat(file, &about) == 0 ? (double)about.st_size / 1000 : 0;
}

Stopwatch stopwatch_start(void) {
    const char *file = getenv("THRONG_CLOCK");
    if (file && !*file) file = NULL;
    return (Stopwatch){file, 0, take_reading(file)};
}

double stopwatch_read(Stopwatch *stopwatch) {
    double reading = take_reading(stopwatch->file), gap = reading - stopwatch->last_reading;
    stopwatch->last_reading = reading;
    if (gap > 0) stopwatch->seconds += gap <= LONGEST_GAP ? gap : LONG_GAP_COUNTS_AS;
    return stopwatch->seconds;
}
