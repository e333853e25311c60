/* `throng bench`: how each index's time grows with the agents and the world, and shrinks with threads. */
#include "app/commands.h"
#include "base/assets.h"
#include "base/csv.h"
#include "base/os/replace.h"
#include "base/os/system.h"
#include "base/os/writing.h"
#include "gfx/chart.h"

#include <errno.h>
#include <string.h>
#include <time.h>

extern const Assets BENCH_SCENES;

/* Flocks change little in so few steps. */
enum { MAX_VALUES = 16, WARM_UP_STEPS = 2, MIN_STEPS = 3, MAX_STEPS = 30 };

/* Of one measurement: how long it repeats for, and the longest that one of its steps may be expected to take. */
static const double REPEAT_SECONDS = 0.25, SLOWEST_STEP = 2;
static const double SHORT_STEP = 1e-3;

typedef enum { AXIS_AGENTS, AXIS_WIDENING, AXIS_THREADS, AXES } Axis;

typedef struct {
    const char *name, *title;
    int dimensions, plots; /* see scripts/bench/flocks.lua */
    Axis axis;
    double agents;             /* where they do not vary */
    double values[MAX_VALUES]; /* rising, up to a 0 */
} Experiment;

#define AGENT_COUNTS 30, 100, 300, 1e3, 3e3, 1e4, 3e4, 1e5, 3e5, 1e6

static const Experiment EXPERIMENTS[] = {
    {"agents-2d", "More agents, in 2D", 2, 1, AXIS_AGENTS, 0, {AGENT_COUNTS}},
    {"agents-3d", "More agents, in 3D", 3, 1, AXIS_AGENTS, 0, {AGENT_COUNTS}},
    {"world-2d", "A wider world, in 2D", 2, 5, AXIS_WIDENING, 10000, {1, 2, 5, 10, 20, 50, 100, 300, 1000}},
    {"world-3d", "A wider world, in 3D", 3, 3, AXIS_WIDENING, 10800, {1, 2, 3, 5, 10, 30, 100, 300, 1000}},
    {"threads", "More threads", 2, 5, AXIS_THREADS, 50000, {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256}},
};

static const char *const AXIS_LABELS[AXES] = {"agents", "times as wide", "threads"};

typedef struct {
    double step, index; /* the least seconds that a step took, and that building its index did */
    double pairs, width, dt;
} Timing;

static const Timing NO_TIMING = {NAN, NAN, NAN, NAN, NAN};

typedef struct {
    const Arguments *arguments;
    const char *folder;
    char csv_path[PATH_SIZE];
    FILE *csv;
    int most_threads;
    double dt;
} Bench;

static double processor_seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

/* The fastest step is the one that other programs disturbed least. On one thread, waiting for them is left out too. */
static Status time_steps(Scene *scene, Timing *timing) {
    const World *world = scene_world(scene);
    double (*now)(void) = pool_workers(world->runtime.pool) == 1 ? processor_seconds : system_seconds;
    for (int i = 0; i < WARM_UP_STEPS; i++) TRY(scene_step(scene));
    *timing = (Timing){INFINITY, INFINITY, .width = world->space.size.x, .dt = world->dt};
    double until = now() + REPEAT_SECONDS;
    for (int i = 0; i < MAX_STEPS && (i < MIN_STEPS || now() < until); i++) {
        double began = now(), wall_began = system_seconds(), indexing = world->runtime.seconds[PHASE_INDEX];
        TRY(scene_step(scene));
        double wall = system_seconds() - wall_began, seconds = now() - began;
        /* The processor's clock may be too coarse for a short step. */
        if (wall < SHORT_STEP || seconds <= 0) seconds = wall;
        if (i == 0) timing->pairs = (double)world->runtime.index_work.pairs;
        timing->step = MIN(timing->step, seconds);
        if (wall < seconds * 1.05) timing->index = MIN(timing->index, world->runtime.seconds[PHASE_INDEX] - indexing);
    }
    return STATUS_OK;
}

static Status measure(const Bench *bench, const Experiment *experiment, IndexKind kind, const double point[AXES],
                      Timing *timing) {
    const double numbers[] = {point[AXIS_AGENTS], point[AXIS_WIDENING], experiment->dimensions, experiment->plots};
    Setting settings[] = {{"agents"}, {"widening"}, {"dimensions"}, {"plots"}};
    char texts[COUNT_OF(settings)][32];
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        snprintf(texts[i], sizeof texts[i], "%.0f", numbers[i]);
        settings[i].value = texts[i];
    }
    SceneOptions options = bench->arguments->options;
    options.threads = (int)point[AXIS_THREADS];
    options.index = INDEX_NAMES[kind];
    options.settings = settings;
    options.setting_count = COUNT_OF(settings);
    const Asset *file = BENCH_SCENES.files;
    Scene *scene;
    TRY(scene_open(&scene, &(SceneSource){file->name, file->data, file->size}, &options));
    Status status = time_steps(scene, timing);
    scene_close(scene);
    return status;
}

static Status csv_failure(const Bench *bench) {
    return FAIL(STATUS_ERROR, "%s: cannot write this file: %s", bench->csv_path, strerror(errno));
}

/* A row has either a timing, or the reason why it has none. */
static Status report(Bench *bench, const Experiment *experiment, IndexKind kind, const double point[AXES],
                     const Timing *timing, const char *skipped) {
    printf("  %-12s %8.0f %-14s", INDEX_NAMES[kind], point[experiment->axis], AXIS_LABELS[experiment->axis]);
    if (skipped)
        printf("skipped: %s\n", skipped);
    else
        printf("%10.3f ms per step, slowdown %.3g\n", timing->step * 1e3, timing->step / timing->dt);
    Csv csv = {bench->csv};
    csv_text(&csv, experiment->name);
    csv_text(&csv, INDEX_NAMES[kind]);
    csv_integer(&csv, experiment->dimensions);
    csv_number(&csv, point[AXIS_AGENTS]);
    csv_number(&csv, point[AXIS_WIDENING]);
    csv_number(&csv, point[AXIS_THREADS]);
    if (skipped) timing = &NO_TIMING;
    csv_rounded(&csv, timing->width, 6);
    csv_rounded(&csv, timing->step * 1e3, 4);
    csv_rounded(&csv, timing->step / timing->dt, 4);
    csv_rounded(&csv, timing->index * 1e3, 4);
    csv_number(&csv, timing->pairs);
    csv_text(&csv, skipped ? skipped : "");
    csv_end_row(&csv);
    fflush(stdout);
    return fflush(bench->csv) == 0 ? STATUS_OK : csv_failure(bench);
}

/* Carries on the growth between the last two measurements, taken as between linear and square. */
static double expected_seconds(const ChartPoint *points, size_t count, double agents) {
    if (count < 2) return 0;
    ChartPoint before = points[count - 2], last = points[count - 1];
    double power = MIN(MAX(log(last.y / before.y) / log(last.x / before.x), 1), 2);
    return last.y / 1e3 * pow(agents / last.x, power);
}

static double fixed_agents(const Bench *bench, const Experiment *experiment) {
    return MIN(experiment->agents, (double)bench->arguments->most_agents);
}

static Status run_index(Bench *bench, const Experiment *experiment, IndexKind kind, ChartPoint *points, size_t *count) {
    double point[AXES] = {fixed_agents(bench, experiment), 1, 1};
    for (const double *value = experiment->values; *value > 0 && !system_interrupted(); value++) {
        point[experiment->axis] = *value;
        if (point[AXIS_THREADS] > bench->most_threads || point[AXIS_AGENTS] > (double)bench->arguments->most_agents)
            break;
        Timing timing = {0};
        char reason[MESSAGE_SIZE] = "";
        double expected = experiment->axis == AXIS_AGENTS ? expected_seconds(points, *count, *value) : 0;
        if (expected > SLOWEST_STEP) {
            snprintf(reason, sizeof reason, "one step would take about %.0f seconds", expected);
        } else {
            Status status = measure(bench, experiment, kind, point, &timing);
            const Diagnostic *refusal = status_diagnostic();
            if (status != STATUS_OK && !diagnostic_is(refusal, "limit/tiles")) return status;
            if (status != STATUS_OK)
                snprintf(reason, sizeof reason, "the index 'tiles' would need %s tiles to cover this world",
                         message_argument(&refusal->message, "tiles"));
        }
        TRY(report(bench, experiment, kind, point, &timing, *reason ? reason : NULL));
        if (*reason) continue;
        points[(*count)++] = (ChartPoint){*value, timing.step * 1e3};
        bench->dt = timing.dt;
    }
    return STATUS_OK;
}

static void describe(const Bench *bench, const Experiment *experiment, char text[MESSAGE_SIZE]) {
    const char *threads = experiment->axis == AXIS_THREADS ? "" : ", on one thread";
    if (experiment->axis == AXIS_AGENTS)
        snprintf(text, MESSAGE_SIZE, "One dense school that fills its world%s", threads);
    else
        snprintf(text, MESSAGE_SIZE, "The same %.0f agents in %.0f flocks%s", fixed_agents(bench, experiment),
                 pow(experiment->plots, experiment->dimensions), threads);
}

static Status run_experiment(Bench *bench, const Experiment *experiment) {
    printf("%s\n", experiment->title);
    const char *only = bench->arguments->options.index;
    ChartPoint points[INDEX_KINDS][MAX_VALUES];
    ChartLine lines[INDEX_KINDS] = {0};
    for (IndexKind kind = 0; kind < INDEX_KINDS; kind++) {
        if (only && strcmp(only, INDEX_NAMES[kind]) != 0) continue;
        lines[kind] = (ChartLine){INDEX_NAMES[kind], points[kind]};
        TRY(run_index(bench, experiment, kind, points[kind], &lines[kind].count));
    }
    if (system_interrupted()) return STATUS_OK;
    char path[PATH_SIZE], subtitle[MESSAGE_SIZE];
    describe(bench, experiment, subtitle);
    snprintf(path, sizeof path, "%s/%s.png", bench->folder, experiment->name);
    Chart chart = {experiment->title,
                   subtitle,
                   .x = {AXIS_LABELS[experiment->axis], true},
                   .y = {"milliseconds per step", true},
                   .right_label = "slowdown",
                   .right_factor = 1e-3 / bench->dt,
                   .lines = lines,
                   .line_count = INDEX_KINDS};
    return chart_write_png(&chart, path);
}

static Status write_header(FILE *file, void *unused) {
    fputs("experiment,index,dimensions,agents,widening,threads,world_width,ms_per_step,slowdown,ms_indexing,pairs,"
          "skipped\n",
          file);
    return STATUS_OK;
}

static Status run_experiments(Bench *bench) {
    system_catch_interrupt();
    for (size_t i = 0; i < COUNT_OF(EXPERIMENTS) && !system_interrupted(); i++)
        TRY(run_experiment(bench, &EXPERIMENTS[i]));
    printf("The table and the charts are in %s\n", bench->folder);
    return STATUS_OK;
}

Status command_bench(const Arguments *arguments) {
    Bench bench = {arguments, arguments->out ? arguments->out : "throng-bench", .dt = 1};
    bench.most_threads = arguments->options.threads ? arguments->options.threads : system_cores();
    snprintf(bench.csv_path, sizeof bench.csv_path, "%s/bench.csv", bench.folder);
    TRY(file_make_folder(bench.folder));
    TRY(replace_file_to_append(bench.csv_path, write_header, NULL, &bench.csv));
    Status status = run_experiments(&bench);
    return fclose(bench.csv) != 0 && status == STATUS_OK ? csv_failure(&bench) : status;
}
