#include "app/sweep/plan.h"

#include "app/destinations.h"
#include "base/files.h"
#include "base/random.h"
#include "base/typed.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_DECIMALS = 30, NUMBER_SIZE = 360 };

static const double MAX_SAMPLES = 1e9;

static char *copy_text(Plan *plan, const char *text, size_t size) {
    char *copy = arena_new(&plan->arena, size + 1, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

static Status too_many_runs(double runs) {
    return FAIL(STATUS_USAGE,
                "that would be %.6g runs, and a sweep has at most %d. Take larger steps or fewer repeats.", runs,
                PLAN_MAX_RUNS);
}

static Status reserve_values(Plan *plan, Axis *axis, double count) {
    if (count > PLAN_MAX_RUNS) return too_many_runs(count);
    axis->count = (size_t)count;
    axis->values = arena_new(&plan->arena, axis->count, sizeof *axis->values);
    return axis->values ? STATUS_OK : FAIL_NO_MEMORY();
}

static double round_to(double number, int decimals) {
    char text[NUMBER_SIZE];
    snprintf(text, sizeof text, "%.*f", decimals, number);
    return decimals < MAX_DECIMALS ? strtod(text, NULL) : number;
}

static int decimals_of(double number) {
    int decimals = 0;
    while (round_to(number, decimals) != number) decimals++;
    return decimals;
}

typedef struct {
    char text[MESSAGE_SIZE / 2];
} Hint;

/* MATLAB and Julia write from:step:to. */
static Hint hint_at_order(const double numbers[3]) {
    Hint hint = {""};
    if (numbers[1] != 0 && (numbers[2] - numbers[0]) / numbers[1] >= 1)
        snprintf(hint.text, sizeof hint.text, " A range is from:to:step. Did you mean %.12g:%.12g:%.12g?", numbers[0],
                 numbers[2], numbers[1]);
    return hint;
}

/* Finds a number such as 1,000 in a list: three digits that start with 0, or that follow a step back. */
static Hint hint_at_thousands(const char *list) {
    static const char DIGITS[] = "0123456789";
    Hint hint = {""};
    double before = -INFINITY;
    for (const char *item = list, *comma; !*hint.text && (comma = strchr(item, ',')); item = comma + 1) {
        item += strspn(item, " ");
        const char *digits = item + (*item == '-');
        size_t size = strspn(digits, DIGITS);
        double value = strtod(item, NULL);
        bool grouped = size && size <= 3 && *digits != '0' && digits + size == comma && strspn(comma + 1, DIGITS) == 3;
        if (grouped && (comma[1] == '0' || (value < before && value < strtod(comma + 1, NULL))))
            snprintf(hint.text, sizeof hint.text,
                     " Every comma starts a new value, so %.*s is two. If you meant %.*s%.3s, write that.",
                     (int)(comma - item) + 4, item, (int)(comma - item), item, comma + 1);
        before = value;
    }
    return hint;
}

/* Values have the decimals that were typed, so 0:1:0.1 holds 0.3 and not 0.30000000000000004. */
static Status expand_range(Plan *plan, Axis *axis, const char *text) {
    double numbers[3];
    if (typed_numbers(text, ":", numbers, 3) != 3)
        return FAIL(STATUS_USAGE, "the range of %s must be from:to:step, such as 0:5:0.5, not '%s'.%s", axis->name,
                    text, strchr(text, ',') ? " Write decimals with a point, and thousands with no mark." : "");
    double from = numbers[0], to = numbers[1], step = numbers[2];
    Hint hint = hint_at_order(numbers);
    if (step == 0) return FAIL(STATUS_USAGE, "the range %s=%s has a step of 0.%s", axis->name, text, hint.text);
    double intervals = (to - from) / step;
    if (intervals < 0)
        return FAIL(STATUS_USAGE, "the range %s=%s is empty: steps of %g lead away from %g.%s", axis->name, text, step,
                    to, hint.text);
    int decimals = MAX(decimals_of(from), decimals_of(step));
    double last = floor(intervals + 0.5), beyond = (round_to(from + last * step, decimals) - to) / step;
    TRY(reserve_values(plan, axis, beyond > 1e-9 ? last : last + 1));
    axis->is_range = true;
    for (size_t i = 0; i < axis->count; i++) {
        char value[NUMBER_SIZE];
        int size = snprintf(value, sizeof value, "%.15g", round_to(from + (double)i * step, decimals) + 0.0);
        axis->values[i] = copy_text(plan, value, (size_t)size);
        if (!axis->values[i]) return FAIL_NO_MEMORY();
        if (i && strcmp(value, axis->values[i - 1]) == 0)
            return FAIL(STATUS_USAGE, "the step of %s=%s is too small to change the value.", axis->name, text);
    }
    return STATUS_OK;
}

static Status split_list(Plan *plan, Axis *axis, const char *list) {
    size_t count = 1;
    for (const char *at = list; *at; at++) count += *at == ',';
    TRY(reserve_values(plan, axis, (double)count));
    const char *at = list;
    for (size_t i = 0; i < count; i++, at += strcspn(at, ",") + 1) {
        at += strspn(at, " ");
        size_t size = strcspn(at, ",");
        while (size && at[size - 1] == ' ') size--;
        if (!size) return FAIL(STATUS_USAGE, "the list %s=%s has an empty value.", axis->name, list);
        axis->values[i] = copy_text(plan, at, size);
        if (!axis->values[i]) return FAIL_NO_MEMORY();
        for (size_t j = 0; j < i; j++)
            if (strcmp(axis->values[i], axis->values[j]) == 0)
                return FAIL(STATUS_USAGE, "the list %s=%s has '%s' twice.%s", axis->name, list, axis->values[i],
                            hint_at_thousands(list).text);
    }
    return STATUS_OK;
}

static bool looks_like_range(const char *text) {
    return strchr(text, ':') && (text[0] == ':' || isdigit((unsigned char)text[strspn(text, " +-.")]));
}

static Axis *find_axis(Plan *plan, const char *name) {
    for (size_t i = 0; i < plan->axis_count; i++)
        if (strcmp(plan->axes[i].name, name) == 0) return &plan->axes[i];
    return NULL;
}

static Status add_axis(Plan *plan, const Setting *setting, bool varied) {
    Axis *axis = find_axis(plan, setting->name);
    if (axis && (varied || axis < plan->axes + plan->varied_count))
        return FAIL(STATUS_USAGE, "the parameter '%s' is given twice.", setting->name);
    if (!axis && plan->axis_count == PLAN_MAX_AXES)
        return FAIL(STATUS_USAGE, "a sweep takes at most %d parameters.", PLAN_MAX_AXES);
    if (!axis) axis = &plan->axes[plan->axis_count++];
    axis->name = setting->name;
    axis->typed = setting->value;
    if (varied) return (looks_like_range(setting->value) ? expand_range : split_list)(plan, axis, setting->value);
    TRY(reserve_values(plan, axis, 1));
    axis->values[0] = setting->value;
    return STATUS_OK;
}

static Status count_runs(Plan *plan) {
    const Arguments *arguments = plan->arguments;
    double runs = (double)arguments->sweep.repeats;
    for (size_t i = 0; i < plan->axis_count; i++) runs *= (double)plan->axes[i].count;
    if (runs > PLAN_MAX_RUNS) return too_many_runs(runs);
    if (arguments->options.seed > INT64_MAX - (arguments->sweep.repeats - 1))
        return FAIL(STATUS_USAGE, "repeats count up from --seed, which is too large for that.");
    double samples = plan->sample_every ? runs * (double)arguments->steps / (double)plan->sample_every : 0;
    if (samples > MAX_SAMPLES)
        return FAIL(STATUS_USAGE, "the time series would have %.3g rows, and has at most %.0f. Raise --every.", samples,
                    MAX_SAMPLES);
    plan->runs = plan->repeats = (size_t)arguments->sweep.repeats;
    for (size_t i = plan->axis_count; i-- > 0;) {
        plan->axes[i].stride = plan->runs;
        plan->runs *= plan->axes[i].count;
    }
    return STATUS_OK;
}

static uint64_t hash_text(uint64_t hash, const char *text) { return hash_bytes(hash, text, strlen(text) + 1); }

static uint64_t fingerprint(const Plan *plan) {
    const Arguments *arguments = plan->arguments;
    uint64_t hash = hash_bytes(hash_text(0, THRONG_VERSION), plan->scene.source.text, plan->scene.source.size);
    const int64_t numbers[] = {arguments->options.seed, arguments->steps, arguments->sweep.repeats, plan->sample_every,
                               arguments->options.typed != NULL};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) hash = hash_combine(hash, (uint64_t)numbers[i]);
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        hash = hash_combine(hash_text(hash, axis->name), axis->count);
        for (size_t i = 0; i < axis->count; i++) hash = hash_text(hash, axis->values[i]);
    }
    return plan->summarises ? hash_text(hash, "summaries") : hash;
}

/* Any value may name a file for the scene, which it need not read before the tables are written. */
static Status check_inputs(const Plan *plan) {
    if (!plan->scene.built_in) TRY(destinations_check_input(plan->arguments, plan->scene.source.name));
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        for (size_t i = 0; i < axis->count && !axis->is_range; i++)
            if (system_is_file(axis->values[i])) TRY(destinations_check_input(plan->arguments, axis->values[i]));
    return STATUS_OK;
}

Status plan_make(Plan *plan, const Arguments *arguments) {
    const SweepArguments *sweep = &arguments->sweep;
    *plan = (Plan){.arguments = arguments, .sample_every = sweep->series ? MAX(sweep->every, 1) : 0};
    plan->summarises = sweep->summary == SUMMARY_MEAN || sweep->summary == SUMMARY_PEAK;
    if (sweep->every && !sweep->series) return FAIL(STATUS_USAGE, "--every needs --series FILE.");
    TRY(destinations_check(arguments));
    for (size_t i = 0; i < sweep->varied.count; i++) TRY(add_axis(plan, &sweep->varied.items[i], true));
    plan->varied_count = plan->axis_count;
    for (size_t i = 0; i < arguments->settings.count; i++) TRY(add_axis(plan, &arguments->settings.items[i], false));
    TRY(count_runs(plan));
    TRY(catalog_read(arguments->scene, &plan->scene));
    if (plan->scene.built_in || !files_folder_of(arguments->scene, plan->folder)) plan->folder[0] = '\0';
    plan->fingerprint = fingerprint(plan);
    return check_inputs(plan);
}

static void tell_doubts_of(const Axis *axis, bool varied, void (*tell)(const char *doubt)) {
    char doubt[2 * MESSAGE_SIZE];
    double numbers[3];
    if (axis->is_range && axis->count == 1 && typed_numbers(axis->typed, ":", numbers, 3) && numbers[0] != numbers[1]) {
        snprintf(doubt, sizeof doubt, "%s=%s goes from %.12g to %.12g in steps of %.12g, which is one value.%s",
                 axis->name, axis->typed, numbers[0], numbers[1], numbers[2], hint_at_order(numbers).text);
        tell(doubt);
    }
    Hint hint = hint_at_thousands(varied && !axis->is_range ? axis->typed : "");
    if (*hint.text) {
        snprintf(doubt, sizeof doubt, "%s=%.500s is %zu values.%s", axis->name, axis->typed, axis->count, hint.text);
        tell(doubt);
    }
    const char *separators = !varied ? "" : axis->is_range ? ":" : ",";
    for (const char *at = axis->typed; *at; at += strcspn(at, separators), at += *at != '\0') {
        char part[NUMBER_SIZE];
        TypedNumber number;
        snprintf(part, sizeof part, "%.*s", (int)strcspn(at, separators), at);
        if (typed_number(part, &number) != STATUS_OK || !*number.doubt) continue;
        snprintf(doubt, sizeof doubt, "for the parameter '%s', %s", axis->name, number.doubt);
        tell(doubt);
    }
}

void plan_tell_doubts(const Plan *plan, void (*tell)(const char *doubt)) {
    for (size_t i = 0; i < plan->axis_count; i++) tell_doubts_of(&plan->axes[i], i < plan->varied_count, tell);
}

void plan_free(Plan *plan) {
    catalog_release(&plan->scene);
    arena_free(&plan->arena);
}
