#include "app/sweep/spread.h"

#include "app/sweep/table.h"
#include "base/suggest.h"
#include "gfx/chart.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_LINES = 12, NAME_SIZE = 96 };

typedef struct {
    const Plan *plan;
    const Axis *across; /* NULL for time */
    const char *measure;
    size_t line_count, point_count;
    ChartPoint *points; /* while gathering, `spread` is the sum of squared deviations */
    size_t *counts;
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
    if (!spread->across && strcmp(name, "time") != 0)
        return FAIL(STATUS_USAGE, "--against cannot be '%s'.%s", name, suggest_text(&suggestion));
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
    if (!sweep->chart && (sweep->measure || sweep->against))
        return FAIL(STATUS_USAGE, "%s needs --chart FILE.", sweep->measure ? "--measure" : "--against");
    if (!sweep->chart) return STATUS_OK;
    const char *ending = strrchr(sweep->chart, '.');
    if (!ending || strcasecmp(ending, ".png") != 0)
        return FAIL(STATUS_USAGE, "a chart is a PNG file, so its name must end in .png, unlike '%s'.", sweep->chart);
    return choose_axis(&(Spread){plan});
}

static Status choose_measure(Spread *spread, const MeasureList *list) {
    const char *wanted = spread->plan->arguments->sweep.measure;
    Suggestion suggestion = suggest_begin(wanted ? wanted : "");
    for (size_t i = 0; i < list->names.count && !spread->measure; i++) {
        suggest_offer(&suggestion, list->names.items[i]);
        if (!wanted || strcmp(wanted, list->names.items[i]) == 0) spread->measure = list->names.items[i];
    }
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
    point->y += deviation / (double)++spread->counts[at];
    point->spread += deviation * (value - point->y);
}

/* Numbers that only rise or only fall can stand on a scale. */
static bool has_scale(const Axis *axis) {
    double before = 0, direction = 0;
    for (size_t i = 0; i < axis->count; i++) {
        char *end;
        double number = strtod(axis->values[i], &end);
        if (*end || !isfinite(number) || (number - before) * direction < 0) return false;
        direction = i ? number - before : 0;
        before = number;
    }
    return true;
}

static void add_run(Spread *spread, size_t line, const Outcome *outcome, bool scaled) {
    int measure = outcome_find(outcome, spread->measure);
    if (outcome->status != STATUS_OK || measure < 0) return;
    size_t first = line * spread->point_count;
    if (spread->across) {
        size_t at = axis_position(spread->across, outcome->run);
        add_value(spread, first + at, scaled ? strtod(spread->across->values[at], NULL) : (double)at,
                  outcome->numbers[measure]);
        return;
    }
    for (size_t i = 0; i < outcome->sample_count && (size_t)measure < outcome->sampled_count; i++) {
        const double *sample = outcome_sample(outcome, i);
        if ((int64_t)sample[0] % spread->plan->sample_every == 0)
            add_value(spread, first + i, sample[0] * outcome->dt, sample[1 + measure]);
    }
}

static Status gather_and_draw(Spread *spread, Journal *journal) {
    const Plan *plan = spread->plan;
    bool scaled = !spread->across || has_scale(spread->across);
    char names[MAX_LINES][NAME_SIZE], name[NAME_SIZE], subtitle[2 * NAME_SIZE];
    ChartLine lines[MAX_LINES];
    for (size_t run = 0; run < plan->runs; run++) {
        const Outcome *outcome;
        TRY(journal_read(journal, run, &outcome));
        size_t line = line_of(spread, run, name);
        memcpy(names[line], name, NAME_SIZE);
        lines[line] =
            (ChartLine){*name ? names[line] : NULL, spread->points + line * spread->point_count, spread->point_count};
        add_run(spread, line, outcome, scaled);
    }
    for (size_t i = 0; i < spread->line_count * spread->point_count; i++) {
        size_t count = spread->counts[i];
        spread->points[i].spread = count > 1 ? sqrt(spread->points[i].spread / (double)(count - 1)) : 0;
        if (!count) spread->points[i] = (ChartPoint){NAN, NAN, 0};
    }
    snprintf(subtitle, sizeof subtitle, "Mean and standard deviation of %zu run%s, each of %lld steps", plan->repeats,
             plan->repeats == 1 ? "" : "s", (long long)plan->arguments->steps);
    Chart chart = {plan->arguments->scene, subtitle,       {spread->across ? spread->across->name : "time"},
                   {spread->measure},      .lines = lines, .line_count = spread->line_count};
    if (!scaled) chart.x = (ChartAxis){chart.x.label, .names = spread->across->values, spread->across->count};
    return chart_write_png(&chart, plan->arguments->sweep.chart);
}

Status spread_write_chart(Journal *journal) {
    Spread spread = {journal->plan};
    TRY(choose_axis(&spread));
    MeasureList list = {0};
    spread.points = memory_new(spread.point_count, spread.line_count * sizeof *spread.points);
    spread.counts = memory_new(spread.point_count, spread.line_count * sizeof *spread.counts);
    Status status = spread.points && spread.counts ? measure_list_gather(&list, journal) : FAIL_NO_MEMORY();
    if (status == STATUS_OK) status = choose_measure(&spread, &list);
    if (status == STATUS_OK) status = gather_and_draw(&spread, journal);
    measure_list_free(&list);
    memory_free(spread.points);
    memory_free(spread.counts);
    return status;
}
