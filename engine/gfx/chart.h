/* Line charts as PNG files, for commands that have no window. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

/* A point that is not finite, or on a logarithmic axis not above 0, leaves a gap in its line. */
typedef struct {
    double x, y;
    double spread; /* a band reaches this far above and below */
} ChartPoint;

typedef struct {
    const char *name; /* for the legend; may be NULL */
    const ChartPoint *points;
    size_t count;
} ChartLine;

typedef struct {
    const char *label;
    bool logarithmic;
    const char *const *names; /* if there are any, they stand at 0, 1, 2... in place of numbers */
    size_t name_count;
} ChartAxis;

/* Any text may be NULL. */
typedef struct {
    const char *title, *subtitle;
    ChartAxis x, y;
    const char *right_label; /* a second scale for y, which reads y times `right_factor` */
    double right_factor;
    const ChartLine *lines;
    size_t line_count;
} Chart;

Status chart_write_png(const Chart *chart, const char *path);
