/* The numbers that an argument or a property may be. The interpreter, the compiler and snapshots all ask the same one.
 */
#pragma once
#include <float.h>
#include <math.h>
#include <stdbool.h>

/* Both ends belong to it, and NaN does not. All zeros is no restriction. */
typedef struct {
    double least, most;
    const char *wanted; /* ends the sentence "it must be ..." */
} Range;

#define RANGE_NOT_NEGATIVE                                                                                             \
    { 0, DBL_MAX, "0 or more" }
#define RANGE_POSITIVE                                                                                                 \
    { DBL_TRUE_MIN, DBL_MAX, "more than 0" }
#define RANGE_DISTANCE                                                                                                 \
    { 0, INFINITY, "0 or more" }

static inline bool range_holds(Range range, double x) { return !range.wanted || (x >= range.least && x <= range.most); }
