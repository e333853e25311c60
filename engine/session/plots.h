/* A scene's plots and histograms as plain data, for drawing them with no window. */
#pragma once
#include "base/color.h"
#include "base/memory.h"
#include "script/scene.h"

/* scripts/scene/api/ allows no more curves or bins than these. Longer names are cut. */
enum { PLOT_MAX_CURVES = 12, PLOT_MAX_BINS = 100, PLOT_NAME_SIZE = 256 };

/* A sample is the step, the time, and then each measure. */
enum { SAMPLE_STEP, SAMPLE_TIME, SAMPLE_MEASURES };

typedef struct {
    char name[PLOT_NAME_SIZE];
    size_t column; /* of a sample */
    Color color;
} PlotCurve;

typedef struct {
    char label[PLOT_NAME_SIZE];
    size_t column; /* x only */
    bool logarithmic;
    double min, max; /* not-a-number if not given */
} PlotAxis;

/* A histogram has bins, which span its x axis, and one curve for their colour. */
typedef struct {
    char name[PLOT_NAME_SIZE];
    PlotAxis x, y;
    PlotCurve curves[PLOT_MAX_CURVES];
    double counts[PLOT_MAX_BINS];
    size_t curve_count, bin_count;
} Plot;

typedef ARRAY(Plot) Plots;

/* Replaces the list with those of this name, or all for NULL. A measure's name gives it alone, unless a plot has that
 * name. Finding none is STATUS_USAGE. */
Status scene_plots(Scene *scene, const char *name, Plots *plots);
