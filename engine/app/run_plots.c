#include "app/run_plots.h"

#include "app/sampling.h"
#include "base/csv.h"
#include "base/os/replace.h"
#include "gfx/chart.h"
#include "session/plots.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

enum { MAX_SAMPLES = 1 << 17 };

static bool ends_in(const char *path, const char *ending) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, ending) == 0;
}

static size_t sample_count(const RunPlots *run) { return run->samples.count / run->columns; }
static double *sample_at(const RunPlots *run, size_t i) { return run->samples.items + i * run->columns; }

static Status take_sample(RunPlots *run) {
    const World *world = scene_world(run->scene);
    TRY(ARRAY_RESERVE(run->samples, run->samples.count + run->columns));
    double *sample = sample_at(run, sample_count(run));
    sample[SAMPLE_STEP] = (double)world->steps;
    sample[SAMPLE_TIME] = world_time(world);
    for (size_t i = SAMPLE_MEASURES; i < run->columns; i++)
        TRY(sampling_read(run->scene, i - SAMPLE_MEASURES, &sample[i]));
    run->samples.count += run->columns;
    return STATUS_OK;
}

Status run_plots_add(RunPlots *run) {
    if (!run->scene || (scene_world(run->scene)->steps - run->first_step) % run->stride != 0) return STATUS_OK;
    if (sample_count(run) == MAX_SAMPLES) {
        for (size_t i = 1; i < MAX_SAMPLES / 2; i++)
            memcpy(sample_at(run, i), sample_at(run, 2 * i), run->columns * sizeof(double));
        run->samples.count /= 2;
        run->stride *= 2;
    }
    return take_sample(run);
}

static Status check_file(Scene *scene, Setting file, Plots *plots) {
    if (!ends_in(file.value, ".png") && !ends_in(file.value, ".csv"))
        return FAIL(STATUS_USAGE,
                    "--plot takes FILE or NAME=FILE, and the file's name must end in .png, or for a "
                    "histogram in .csv, unlike '%s'.",
                    file.value);
    TRY(scene_plots(scene, file.name, plots));
    if (ends_in(file.value, ".csv") && plots->items[plots->count - 1].bin_count == 0)
        return FAIL(STATUS_USAGE, "there is no histogram to write to %s. For the numbers of a plot, use --csv FILE.",
                    file.value);
    return replace_file_check(file.value);
}

Status run_plots_open(RunPlots *run, Scene *scene, const Arguments *arguments) {
    Plots plots = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < arguments->plots.count && status == STATUS_OK; i++)
        status = check_file(scene, arguments->plots.items[i], &plots);
    ARRAY_FREE(plots);
    if (status != STATUS_OK || arguments->plots.count == 0) return status;
    *run = (RunPlots){arguments, scene, .columns = SAMPLE_MEASURES + scene_measure_count(scene),
                      .first_step = scene_world(scene)->steps, .stride = 1};
    return run_plots_add(run);
}

static double bin_edge(const Plot *plot, double bin) {
    return plot->x.min + bin * ((plot->x.max - plot->x.min) / (double)plot->bin_count);
}

static ChartAxis axis_of(const PlotAxis *axis) {
    return (ChartAxis){*axis->label ? axis->label : NULL, axis->logarithmic, .has_min = !isnan(axis->min),
                       .has_max = !isnan(axis->max),      .min = axis->min,  .max = axis->max};
}

/* A measure that the scene added after its setup has no samples, and so no points. */
static Status make_line(const RunPlots *run, const Plot *plot, const PlotCurve *curve, Arena *arena, ChartLine *line) {
    bool sampled = MAX(plot->x.column, curve->column) < run->columns;
    size_t count = plot->bin_count ? plot->bin_count : sampled ? sample_count(run) : 0;
    ChartPoint *points = arena_new(arena, count + 1, sizeof *points);
    if (!points) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        points[i] = plot->bin_count ? (ChartPoint){bin_edge(plot, (double)i + 0.5), plot->counts[i]}
                                    : (ChartPoint){sample_at(run, i)[plot->x.column], sample_at(run, i)[curve->column]};
    *line = (ChartLine){curve->name, points, count, CHART_CURVE, curve->color};
    if (plot->bin_count)
        *line = (ChartLine){NULL, points, count, CHART_BARS, curve->color, bin_edge(plot, 1) - plot->x.min};
    return STATUS_OK;
}

static Status draw(const RunPlots *run, const Plots *plots, Arena *arena, const char *path) {
    const World *world = scene_world(run->scene);
    const char *title = *scene_title(run->scene) ? scene_title(run->scene) : scene_source(run->scene).name;
    char of_run[MESSAGE_SIZE], of_step[MESSAGE_SIZE];
    snprintf(of_run, sizeof of_run, "%s, seed %" PRId64, title, world->seed);
    snprintf(of_step, sizeof of_step, "%s, seed %" PRId64 ", step %" PRId64, title, world->seed, world->steps);
    Chart *charts = arena_new(arena, plots->count, sizeof *charts);
    if (!charts) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < plots->count; i++) {
        const Plot *plot = &plots->items[i];
        ChartLine *lines = arena_new(arena, PLOT_MAX_CURVES, sizeof *lines);
        if (!lines) return FAIL_NO_MEMORY();
        for (size_t n = 0; n < plot->curve_count; n++) TRY(make_line(run, plot, &plot->curves[n], arena, &lines[n]));
        charts[i] = (Chart){plot->name,     plot->bin_count ? of_step : of_run, axis_of(&plot->x), axis_of(&plot->y),
                            .lines = lines, .line_count = plot->curve_count};
        (plot->bin_count ? &charts[i].y : &charts[i].x)->whole = plot->x.column == SAMPLE_STEP;
    }
    return charts_write_png(charts, plots->count, path);
}

static Status write_histograms(FILE *file, void *context) {
    static const char *const HEADINGS[] = {"histogram", "from", "to", "count"};
    const Plots *plots = context;
    Csv csv = {file};
    for (size_t i = 0; i < COUNT_OF(HEADINGS); i++) csv_text(&csv, HEADINGS[i]);
    csv_end_row(&csv);
    for (const Plot *plot = plots->items; plot < plots->items + plots->count; plot++)
        for (size_t bin = 0; bin < plot->bin_count; bin++) {
            csv_text(&csv, plot->name);
            csv_number(&csv, bin_edge(plot, (double)bin));
            csv_number(&csv, bin_edge(plot, (double)bin + 1));
            csv_number(&csv, plot->counts[bin]);
            csv_end_row(&csv);
        }
    return STATUS_OK;
}

Status run_plots_write(RunPlots *run) {
    if (!run->scene) return STATUS_OK;
    if ((scene_world(run->scene)->steps - run->first_step) % run->stride != 0) TRY(take_sample(run));
    Plots plots = {0};
    Status status = STATUS_OK;
    for (size_t i = 0; i < run->arguments->plots.count && status == STATUS_OK; i++) {
        Setting file = run->arguments->plots.items[i];
        Arena arena = {0};
        status = scene_plots(run->scene, file.name, &plots);
        if (status == STATUS_OK)
            status = ends_in(file.value, ".csv") ? replace_file_with(file.value, write_histograms, &plots)
                                                 : draw(run, &plots, &arena, file.value);
        arena_free(&arena);
    }
    ARRAY_FREE(plots);
    return status;
}

void run_plots_close(RunPlots *run) { ARRAY_FREE(run->samples); }
