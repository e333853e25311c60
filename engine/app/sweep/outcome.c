#include "app/sweep/outcome.h"

#include "app/sampling.h"
#include "base/files.h"

/* Of the finite values that a measure has had. */
typedef struct {
    double mean, peak, count;
} Tally;

typedef struct {
    const Plan *plan;
    Pulse *pulse;
    Scene *scene;
    ARRAY(double) finals, samples;
    ARRAY(Tally) tallies;
    Inputs inputs;
    Outcome head;
} Trial;

int outcome_find(const Outcome *outcome, const char *name) {
    const char *text = outcome_error(outcome);
    for (int i = 0; i < (int)outcome->measure_count; i++) {
        text = outcome_next_name(text);
        if (strcmp(text, name) == 0) return i;
    }
    return -1;
}

double outcome_value(const Outcome *outcome, int measure, RunSummary summary) {
    if (summary == SUMMARY_STOP) return (double)outcome->steps;
    if (measure < 0 || summary >= outcome_summaries(outcome)) return NAN;
    return outcome->numbers[summary * outcome->measure_count + (size_t)measure];
}

Span outcome_inputs(const Outcome *outcome) {
    const char *text = outcome_error(outcome);
    for (size_t i = 0; i <= outcome->measure_count; i++) text = outcome_next_name(text);
    return (Span){text, outcome->size - (size_t)(text - (const char *)outcome)};
}

static Status open_scene(Trial *trial, Order order) {
    const Plan *plan = trial->plan;
    Setting settings[PLAN_MAX_AXES];
    for (size_t i = 0; i < plan->axis_count; i++)
        settings[i] = (Setting){plan->axes[i].name, axis_value(&plan->axes[i], order.run)};
    SceneOptions options = plan->arguments->options;
    options.seed = plan_seed(plan, order.run);
    options.threads = order.threads;
    options.skip_setup = order.load_only;
    options.settings = settings;
    options.setting_count = plan->axis_count;
    return scene_open(&trial->scene, &plan->scene.source, &options);
}

static void announce_call(Pulse *pulse) {
    pulse->calls++;
    if (pulse->announce) pulse->announce((double)pulse->step);
}

static Status read_measures(Trial *trial, size_t count, double *values, bool final) {
    for (size_t i = 0; i < count; i++) {
        announce_call(trial->pulse);
        TRY((final ? scene_measure : sampling_read)(trial->scene, i, &values[i]));
    }
    return STATUS_OK;
}

static Status take_sample(Trial *trial) {
    size_t width = 1 + trial->head.sampled_count;
    TRY(ARRAY_RESERVE(trial->samples, trial->samples.count + width));
    double *sample = trial->samples.items + trial->samples.count;
    sample[0] = (double)trial->head.steps;
    TRY(read_measures(trial, width - 1, sample + 1, false));
    trial->samples.count += width;
    trial->head.sample_count++;
    return STATUS_OK;
}

static Status tally_measures(Trial *trial) {
    for (size_t i = 0; i < scene_measure_count(trial->scene); i++) {
        double value;
        announce_call(trial->pulse);
        TRY(sampling_read(trial->scene, i, &value));
        if (i == trial->tallies.count) TRY(ARRAY_PUSH(trial->tallies, (Tally){.peak = -INFINITY}));
        if (!isfinite(value)) continue;
        Tally *tally = &trial->tallies.items[i];
        tally->mean += (value - tally->mean) / ++tally->count;
        tally->peak = MAX(tally->peak, value);
    }
    return STATUS_OK;
}

static Status run_steps(Trial *trial) {
    const World *world = scene_world(trial->scene);
    int64_t every = trial->plan->sample_every;
    trial->head.dt = world->dt;
    trial->head.sampled_count = every ? scene_measure_count(trial->scene) : 0;
    for (;;) {
        bool last = trial->head.steps == trial->plan->arguments->steps || world->stopped;
        if (every && (last || trial->head.steps % every == 0)) TRY(take_sample(trial));
        if (trial->plan->summarises) TRY(tally_measures(trial));
        if (last) break;
        trial->pulse->step = ++trial->head.steps;
        announce_call(trial->pulse);
        TRY(scene_step(trial->scene));
    }
    size_t count = scene_measure_count(trial->scene);
    TRY(ARRAY_RESERVE(trial->finals, count));
    TRY(read_measures(trial, count, trial->finals.items, true));
    trial->finals.count = count;
    return STATUS_OK;
}

/* A run that failed has no final values, and so no means or peaks either. */
static double summary_of(const Trial *trial, size_t measure, size_t summary) {
    if (measure >= trial->finals.count) return NAN;
    if (summary == SUMMARY_END) return trial->finals.items[measure];
    if (measure >= trial->tallies.count || !trial->tallies.items[measure].count) return NAN;
    return summary == SUMMARY_MEAN ? trial->tallies.items[measure].mean : trial->tallies.items[measure].peak;
}

static Outcome *pack(const Trial *trial, const char *error) {
    Outcome head = trial->head;
    head.measure_count = trial->scene ? scene_measure_count(trial->scene) : 0;
    size_t summaries = outcome_summaries(&head);
    head.size =
        sizeof head + (head.measure_count * summaries + trial->samples.count) * sizeof(double) + strlen(error) + 1;
    for (size_t i = 0; i < head.measure_count; i++) head.size += strlen(scene_measure_name(trial->scene, i)) + 1;
    head.size += trial->inputs.list.count;
    Outcome *outcome = memory_new(head.size, 1);
    if (!outcome) return NULL;
    *outcome = head;
    double *number = outcome->numbers;
    for (size_t summary = 0; summary < summaries; summary++)
        for (size_t i = 0; i < head.measure_count; i++) *number++ = summary_of(trial, i, summary);
    for (size_t i = 0; i < trial->samples.count; i++) *number++ = trial->samples.items[i];
    char *text = (char *)number;
    text += sprintf(text, "%s", error) + 1;
    for (size_t i = 0; i < head.measure_count; i++)
        text += sprintf(text, "%s", scene_measure_name(trial->scene, i)) + 1;
    if (trial->inputs.list.count) memcpy(text, trial->inputs.list.items, trial->inputs.list.count);
    return outcome;
}

Outcome *outcome_of_running(const Plan *plan, Order order, Pulse *pulse) {
    Trial trial = {
        .plan = plan, .pulse = pulse, .inputs.plan = plan, .head = {.run = order.run, .summarised = plan->summarises}};
    files_observe(inputs_record, &trial.inputs);
    Status status = open_scene(&trial, order);
    if (status == STATUS_OK && !order.load_only) status = run_steps(&trial);
    files_observe(NULL, NULL);
    trial.head.status = status;
    Outcome *outcome = pack(&trial, status == STATUS_OK ? "" : status_message());
    scene_close(trial.scene);
    ARRAY_FREE(trial.inputs.list);
    ARRAY_FREE(trial.finals);
    ARRAY_FREE(trial.samples);
    ARRAY_FREE(trial.tallies);
    return outcome;
}

Outcome *outcome_of_failure(uint64_t run, int64_t step, const char *error) {
    return pack(&(Trial){.head = {.run = run, .steps = step, .status = STATUS_ERROR}}, error);
}

/* It names no line: where a loop is stopped varies, and the table must not. */
Outcome *outcome_of_timeout(uint64_t run, int64_t step, double limit) {
    char error[MESSAGE_SIZE];
    snprintf(error, sizeof error, "timed out: %s took more than %g s (--timeout). Is there an endless loop?",
             step ? "a step" : "starting the scene", limit);
    Outcome *outcome = outcome_of_failure(run, step, error);
    if (outcome) outcome->time_limit = limit;
    return outcome;
}
