/* Charts: the one renderer for the window, the browser, sweeps, bench and `run`. It keeps nothing between calls, and
 * any numbers are safe. However many points a line has, a column of pixels takes at most four strokes of it. */
#pragma once
#include "gfx/chart_scale.h"
#include "gfx/raster/text.h"

/* A point that is not finite, or on a logarithmic axis not above 0, leaves a gap in its line. */
typedef struct {
    double x, y;
    double spread; /* a band reaches this far above and below */
    uint64_t runs; /* how many it is the mean of, which the chart then says; or 0 */
} ChartPoint;

typedef enum {
    CHART_MARKED,  /* with a marker on each point, if they are few */
    CHART_CURVE,   /* without */
    CHART_EARLIER, /* faint, and under the others */
    CHART_BARS,    /* from 0, at evenly spaced points */
} ChartStyle;

typedef struct {
    const char *name; /* for the legend; may be NULL */
    const ChartPoint *points;
    size_t count;
    ChartStyle style;
    Color color;      /* as a scene gave it; 0 for one that goes by the line's place */
    double bar_width; /* along x */
} ChartLine;

/* Any text may be NULL. */
typedef struct {
    const char *title, *subtitle;
    ChartAxis x, y;
    const char *right_label; /* a second scale for y, which reads y times `right_factor` */
    double right_factor;
    const ChartLine *lines;
    size_t line_count;
} Chart;

typedef struct {
    Canvas *canvas;
    Typesetter *typesetter;
    bool light;
    double em; /* the size of the ticks' text in pixels, from which all other sizes follow */
} ChartSurface;

/* Where the values went. */
typedef struct {
    ChartScale x, y;
} ChartPlace;

/* Fills the box from `min` to `max`, over whatever is there. */
ChartPlace chart_paint(const Chart *chart, const ChartSurface *surface, Point min, Point max);

/* A short piece of a curve, as a legend shows it. */
void chart_paint_key(const ChartSurface *surface, Point from, Point to, Color color);

/* One under another, on white. */
Status charts_write_png(const Chart *charts, size_t count, const char *path);
static inline Status chart_write_png(const Chart *chart, const char *path) { return charts_write_png(chart, 1, path); }
