#include "app/sweep/outcome.h"

#include "app/sampling.h"
#include "base/files.h"

typedef struct {
    const Plan *plan;
    Pulse *pulse;
    Scene *scene;
    ARRAY(double) finals, samples;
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

static Status read_measures(Trial *trial, size_t count, double *values, bool final) {
    for (size_t i = 0; i < count; i++) {
        trial->pulse->calls++;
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

static Status run_steps(Trial *trial) {
    const World *world = scene_world(trial->scene);
    int64_t every = trial->plan->sample_every;
    trial->head.dt = world->dt;
    trial->head.sampled_count = every ? scene_measure_count(trial->scene) : 0;
    for (;;) {
        bool last = trial->head.steps == trial->plan->arguments->steps || world->stopped;
        if (every && (last || trial->head.steps % every == 0)) TRY(take_sample(trial));
        if (last) break;
        trial->pulse->step = ++trial->head.steps;
        trial->pulse->calls++;
        TRY(scene_step(trial->scene));
    }
    size_t count = scene_measure_count(trial->scene);
    TRY(ARRAY_RESERVE(trial->finals, count));
    TRY(read_measures(trial, count, trial->finals.items, true));
    trial->finals.count = count;
    return STATUS_OK;
}

static Outcome *pack(const Trial *trial, const char *error) {
    Outcome head = trial->head;
    head.measure_count = trial->scene ? scene_measure_count(trial->scene) : 0;
    head.size = sizeof head + (head.measure_count + trial->samples.count) * sizeof(double) + strlen(error) + 1;
    for (size_t i = 0; i < head.measure_count; i++) head.size += strlen(scene_measure_name(trial->scene, i)) + 1;
    head.size += trial->inputs.list.count;
    Outcome *outcome = memory_new(head.size, 1);
    if (!outcome) return NULL;
    *outcome = head;
    double *number = outcome->numbers;
    for (size_t i = 0; i < head.measure_count; i++) *number++ = i < trial->finals.count ? trial->finals.items[i] : NAN;
    for (size_t i = 0; i < trial->samples.count; i++) *number++ = trial->samples.items[i];
    char *text = (char *)number;
    text += sprintf(text, "%s", error) + 1;
    for (size_t i = 0; i < head.measure_count; i++)
        text += sprintf(text, "%s", scene_measure_name(trial->scene, i)) + 1;
    if (trial->inputs.list.count) memcpy(text, trial->inputs.list.items, trial->inputs.list.count);
    return outcome;
}

Outcome *outcome_of_running(const Plan *plan, Order order, Pulse *pulse) {
    Trial trial = {.plan = plan, .pulse = pulse, .inputs.plan = plan, .head.run = order.run};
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
    return outcome;
}

Outcome *outcome_of_failure(uint64_t run, int64_t step, const char *error) {
    return pack(&(Trial){.head = {.run = run, .steps = step, .status = STATUS_ERROR}}, error);
}
