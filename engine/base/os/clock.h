/* Clocks that leave out the time in which this program could not run. */
#pragma once

/* Seconds for which the calling thread has run. Where that cannot be known, it is the plain clock. */
double work_seconds(void);

/* Times a scene against its limit. It must be read ten times a second or more: a longer gap between readings means that
 * the process was suspended or the computer slept, and counts as almost nothing. One thread at a time may read it.
 *
 * For tests, THRONG_CLOCK may name a file that takes the place of the system's clock, at a millisecond to each byte. */
typedef struct {
    const char *file;
    double seconds, last_reading;
} Stopwatch;

Stopwatch stopwatch_start(void);

/* Seconds since it started. */
double stopwatch_read(Stopwatch *stopwatch);
