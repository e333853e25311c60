#include "app/sweep/spread.h"

#include "app/sweep/table.h"
#include "base/suggest.h"
#include "base/typed.h"
#include "gfx/chart.h"

#include <inttypes.h>
#include <strings.h>

enum { MAX_LINES = 12, MAX_CHARTS = 8, NAME_SIZE = 96 };

typedef struct {
    const Plan *plan;
    const Axis *across; /* NULL for time */
    const char *measure;
    size_t line_count, point_count;
    ChartPoint *points; /* while gathering, `spread` is the sum of squared deviations */
    size_t ended;       /* runs that stopped before the last step */
    ChartLine lines[MAX_LINES];
    char names[MAX_LINES][NAME_SIZE], subtitle[2 * NAME_SIZE], label[2 * NAME_SIZE];
} Spread;

static Status choose_axis(Spread *spread) {
    const Plan *plan = spread->plan;
    const char *name = plan->arguments->sweep.against;
    if (!name) name = plan->varied_count ? plan->axes[0].name : "time";
    Suggestion suggestion = suggest_begin(name);
    spread->line_count = 1;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->varied_count; axis++) {
        suggest_offer(&suggestion, axis->name);
        if (strcmp(name, axis->name) == 0) spread->across = axis;
        if (spread->across != axis) spread->line_count *= axis->count;
    }
    suggest_offer(&suggestion, "time");
    if (!spread->across && strcasecmp(name, "time") != 0)
        return FAIL(STATUS_USAGE, "--against cannot be '%s'.%s", name, suggest_text(&suggestion));
    if (!spread->across && plan->arguments->sweep.summary != SUMMARY_END)
        return FAIL(STATUS_USAGE,
                    "--summary makes one number of a run, so chart it against a parameter given with --vary.");
    if (!spread->across && !plan->sample_every)
        return FAIL(STATUS_USAGE, "a chart is against a parameter given with --vary, or with --series against time.");
    if (spread->line_count > MAX_LINES)
        return FAIL(STATUS_USAGE, "against %s the chart would have %zu lines, and has room for %d.", name,
                    spread->line_count, MAX_LINES);
    spread->point_count =
        spread->across ? spread->across->count : (size_t)(plan->arguments->steps / plan->sample_every) + 1;
    return STATUS_OK;
}

Status spread_check(const Plan *plan) {
    const SweepArguments *sweep = &plan->arguments->sweep;
    if (!sweep->chart && (sweep->measures.count || sweep->against))
        return FAIL(STATUS_USAGE, "%s needs --chart FILE.", sweep->measures.count ? "--measure" : "--against");
    if (!sweep->chart) return STATUS_OK;
    if (sweep->summary == SUMMARY_STOP && sweep->measures.count)
        return FAIL(STATUS_USAGE, "--summary stop charts the step at which each run ended, and takes no --measure.");
    if (sweep->measures.count > MAX_CHARTS)
        return FAIL(STATUS_USAGE, "a picture has room for the charts of %d measures.", MAX_CHARTS);
    const char *ending = strrchr(sweep->chart, '.');
    if (!ending || strcasecmp(ending, ".png") != 0)
        return FAIL(STATUS_USAGE, "a chart is a PNG file, so its name must end in .png, unlike '%s'.", sweep->chart);
    return choose_axis(&(Spread){plan});
}

static Status choose_measure(Spread *spread, const MeasureList *list, const char *wanted) {
    Suggestion suggestion = suggest_begin(wanted ? wanted : "");
    for (size_t i = 0; i < list->names.count && !spread->measure; i++) {
        suggest_offer(&suggestion, list->names.items[i]);
        if (!wanted || strcmp(wanted, list->names.items[i]) == 0) spread->measure = list->names.items[i];
    }
    for (size_t i = 0; i < list->names.count && wanted && !spread->measure; i++)
        if (strcasecmp(wanted, list->names.items[i]) == 0) spread->measure = list->names.items[i];
    if (spread->measure) return STATUS_OK;
    if (!wanted) return FAIL(STATUS_ERROR, "there is no chart, because the scene has no measure.");
    return FAIL(STATUS_USAGE, "there is no measure '%s' to chart.%s The runs are kept.", wanted,
                suggest_text(&suggestion));
}

static size_t line_of(const Spread *spread, size_t run, char name[NAME_SIZE]) {
    size_t line = 0;
    name[0] = '\0';
    for (const Axis *axis = spread->plan->axes; axis < spread->plan->axes + spread->plan->varied_count; axis++) {
        if (axis == spread->across) continue;
        line = line * axis->count + axis_position(axis, run);
        size_t used = strlen(name);
        snprintf(name + used, NAME_SIZE - used, "%s%s = %s", used ? ", " : "", axis->name, axis_value(axis, run));
    }
    return line;
}

/* Welford's method, which loses nothing when the spread is small beside the mean. */
static void add_value(Spread *spread, size_t at, double x, double value) {
    if (!isfinite(value)) return;
    ChartPoint *point = &spread->points[at];
    double deviation = value - point->y;
    point->x = x;
    point->y += deviation / (double)++point->runs;
    point->spread += deviation * (value - point->y);
}

static double number_at(const Axis *axis, size_t position) {
    TypedNumber number;
    return typed_number(axis->values[position], &number) == STATUS_OK ? number.value : NAN;
}

/* Numbers that only rise or only fall can stand on a scale. */
static bool has_scale(const Axis *axis) {
    double before = 0, direction = 0;
    for (size_t i = 0; i < axis->count; i++) {
        double number = number_at(axis, i);
        if (!isfinite(number) || (number - before) * direction < 0) return false;
        direction = i ? number - before : 0;
        before = number;
    }
    return true;
}

static void add_run(Spread *spread, size_t line, const Outcome *outcome, bool scaled) {
    RunSummary summary = spread->plan->arguments->sweep.summary;
    int measure = spread->measure ? outcome_find(outcome, spread->measure) : -1;
    if (outcome->status != STATUS_OK || (measure < 0 && summary != SUMMARY_STOP)) return;
    spread->ended += outcome->steps < spread->plan->arguments->steps;
    size_t first = line * spread->point_count;
    if (spread->across) {
        size_t at = axis_position(spread->across, outcome->run);
        add_value(spread, first + at, scaled ? number_at(spread->across, at) : (double)at,
                  outcome_value(outcome, measure, summary));
        return;
    }
    /* A run that has ended keeps its last values. Otherwise the mean would be that of the survivors. */
    for (size_t i = 0; i < spread->point_count && (size_t)measure < outcome->sampled_count; i++) {
        const double *sample = outcome_sample(outcome, MIN(i, outcome->sample_count - 1));
        add_value(spread, first + i, (double)i * (double)spread->plan->sample_every * outcome->dt, sample[1 + measure]);
    }
}

static Status gather(Spread *spread, Journal *journal, bool scaled) {
    spread->points = memory_new(spread->point_count, spread->line_count * sizeof *spread->points);
    if (!spread->points) return FAIL_NO_MEMORY();
    for (size_t run = 0; run < spread->plan->runs; run++) {
        const Outcome *outcome;
        TRY(journal_read(journal, run, &outcome));
        char name[NAME_SIZE];
        size_t line = line_of(spread, run, name);
        memcpy(spread->names[line], name, NAME_SIZE);
        spread->lines[line] = (ChartLine){*name ? spread->names[line] : NULL,
                                          spread->points + line * spread->point_count, spread->point_count};
        add_run(spread, line, outcome, scaled);
    }
    for (ChartPoint *point = spread->points; point < spread->points + spread->line_count * spread->point_count;
         point++) {
        point->spread = point->runs > 1 ? sqrt(point->spread / (double)(point->runs - 1)) : 0;
        if (!point->runs) *point = (ChartPoint){NAN, NAN};
    }
    return STATUS_OK;
}

static Status make_chart(Spread *spread, Journal *journal, Chart *chart) {
    const Arguments *arguments = spread->plan->arguments;
    bool scaled = !spread->across || has_scale(spread->across);
    TRY(gather(spread, journal, scaled));
    size_t used = (size_t)snprintf(spread->subtitle, sizeof spread->subtitle,
                                   "Mean and standard deviation, in runs of %" PRId64 " steps", arguments->steps);
    RunSummary summary = arguments->sweep.summary;
    if (spread->measure)
        snprintf(spread->label, sizeof spread->label, "%s (%s)", spread->measure, SUMMARY_NAMES[summary]);
    const char *label = summary == SUMMARY_END    ? spread->measure
                        : summary == SUMMARY_STOP ? "last step"
                                                  : spread->label;
    if (spread->ended && summary != SUMMARY_END)
        snprintf(spread->subtitle + used, sizeof spread->subtitle - used, ". %zu ended sooner", spread->ended);
    else if (spread->ended)
        snprintf(spread->subtitle + used, sizeof spread->subtitle - used, ". %zu ended sooner, and %s last values",
                 spread->ended, spread->ended == 1 ? "keeps its" : "keep their");
    *chart = (Chart){arguments->scene, spread->subtitle,       {spread->across ? spread->across->name : "time"},
                     {label},          .lines = spread->lines, .line_count = spread->line_count};
    if (!scaled && spread->across)
        chart->x = (ChartAxis){chart->x.label, .names = spread->across->values, spread->across->count};
    return STATUS_OK;
}

static Status draw_charts(Spread spreads[MAX_CHARTS], Journal *journal, MeasureList *list) {
    const SweepArguments *sweep = &journal->plan->arguments->sweep;
    Chart charts[MAX_CHARTS];
    size_t count = MAX(sweep->measures.count, 1);
    TRY(measure_list_gather(list, journal));
    for (size_t i = 0; i < count; i++) {
        spreads[i].plan = journal->plan;
        TRY(choose_axis(&spreads[i]));
        if (sweep->summary != SUMMARY_STOP)
            TRY(choose_measure(&spreads[i], list, sweep->measures.count ? sweep->measures.items[i] : NULL));
        TRY(make_chart(&spreads[i], journal, &charts[i]));
    }
    return charts_write_png(charts, count, sweep->chart);
}

Status spread_write_chart(Journal *journal) {
    Spread spreads[MAX_CHARTS] = {0};
    MeasureList list = {0};
    Status status = draw_charts(spreads, journal, &list);
    measure_list_free(&list);
    for (size_t i = 0; i < MAX_CHARTS; i++) memory_free(spreads[i].points);
    return status;
}
