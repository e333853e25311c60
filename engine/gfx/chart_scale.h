/* A chart's axes: their ranges, the place of a value on them, and their ticks. A fitted scale is never empty. */
#pragma once
#include <math.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *label;
    bool logarithmic;
    const char *const *names; /* if there are any, they stand at 0, 1, 2... in place of numbers */
    size_t name_count;
    bool whole;            /* it has ticks only at whole numbers */
    bool has_min, has_max; /* it reaches at least to these, and further only for values beyond them */
    double min, max;
} ChartAxis;

typedef struct {
    const ChartAxis *axis;
    double low, high; /* logarithms on a logarithmic axis */
    double from, to;  /* in pixels */
} ChartScale;

typedef struct {
    double pixel;
    char label[64];
} ChartTick;

enum { MAX_TICKS = 32 };

static inline double scale_measure(const ChartScale *scale, double value) {
    return scale->axis->logarithmic ? log10(value) : value;
}

static inline bool scale_shows(const ChartScale *scale, double value) {
    return fabs(value) < 1e300 && (value > 0 || !scale->axis->logarithmic);
}

static inline double scale_place(const ChartScale *scale, double measure) {
    return scale->from + (measure - scale->low) / (scale->high - scale->low) * (scale->to - scale->from);
}

static inline double scale_pixel(const ChartScale *scale, double value) {
    return scale_place(scale, scale_measure(scale, value));
}

/* Begin, include every value, and then fit, which leaves a share of the range free at each end. */
ChartScale scale_begin(const ChartAxis *axis);
void scale_include(ChartScale *scale, double value);
void scale_fit(ChartScale *scale, double share);

/* About `wanted` round values, when the axis reads `factor` times its own. */
size_t scale_ticks(const ChartScale *scale, double factor, double wanted, ChartTick ticks[MAX_TICKS]);
