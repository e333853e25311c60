/* The summary at the end of `throng run`, for people or as JSON. */
#include "app/commands.h"
#include "base/csv.h"
#include "base/text.h"

#include <inttypes.h>

/* Everything is gathered before anything is printed, so that an error leaves no half of a summary. */
typedef struct {
    Scene *scene;
    const World *world;
    uint64_t hash;
    double steps, step_seconds, slowdown;
    double *measures;
    RuleMode *rules, update;
    const char **backends;
} Summary;

static const char *mode_name(RuleMode mode) { return mode == RULE_COMPILED ? "compiled" : "interpreted"; }

static Status gather(Summary *summary) {
    Scene *scene = summary->scene;
    summary->measures = memory_new(scene_measure_count(scene), sizeof *summary->measures);
    summary->rules = memory_new(scene_rule_count(scene), sizeof *summary->rules);
    summary->backends = memory_new(scene_rule_count(scene), sizeof *summary->backends);
    if (!summary->measures || !summary->rules || !summary->backends) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < scene_measure_count(scene); i++) TRY(scene_measure(scene, i, &summary->measures[i]));
    for (size_t i = 0; i < scene_rule_count(scene); i++) {
        RuleReport report;
        TRY(scene_rule_report(scene, i, &report));
        summary->rules[i] = report.mode;
        summary->backends[i] = report.backend;
    }
    RuleReport update;
    TRY(scene_update_report(scene, &update));
    summary->update = update.mode;
    return scene_hash(scene, &summary->hash);
}

static void begin_entry(FILE *file, const char *name, int *entries) {
    if ((*entries)++) fputs(", ", file);
    write_json_text(file, name);
    fputs(": ", file);
}

static void print_json(FILE *file, const Summary *summary) {
    const World *world = summary->world;
    fprintf(file, "{\"seed\": %" PRId64 ", \"steps\": %" PRId64 ", \"agents\": %zu, \"hash\": \"%016" PRIx64 "\", ",
            world->seed, world->steps, world_population(world), summary->hash);
    fprintf(file, "\"ms_per_step\": %.6g, \"slowdown\": %.6g, \"phases\": {", summary->step_seconds * 1e3,
            summary->slowdown);
    for (int phase = 0, entries = 0; phase < PHASE_COUNT; phase++) {
        begin_entry(file, PHASE_NAMES[phase], &entries);
        fprintf(file, "%.6g", world->runtime.seconds[phase] * 1e3 / summary->steps);
    }
    fputs("}, \"rules\": {", file);
    for (int i = 0, entries = 0; i < (int)scene_rule_count(summary->scene); i++) {
        if (summary->rules[i] == RULE_NONE) continue;
        begin_entry(file, scene_rule_name(summary->scene, (size_t)i), &entries);
        write_json_text(file, mode_name(summary->rules[i]));
    }
    fputs("}, \"backends\": {", file);
    for (int i = 0, entries = 0; i < (int)scene_rule_count(summary->scene); i++) {
        if (!summary->backends[i]) continue;
        begin_entry(file, scene_rule_name(summary->scene, (size_t)i), &entries);
        write_json_text(file, summary->backends[i]);
    }
    fputs("}, ", file);
    if (summary->update != RULE_NONE) fprintf(file, "\"update\": \"%s\", ", mode_name(summary->update));
    fputs("\"measures\": {", file);
    for (int i = 0, entries = 0; i < (int)scene_measure_count(summary->scene); i++) {
        begin_entry(file, scene_measure_name(summary->scene, (size_t)i), &entries);
        write_number(file, summary->measures[i], "null");
    }
    fputs("}}\n", file);
}

static void print_text(FILE *file, const Summary *summary) {
    const World *world = summary->world;
    fprintf(file, "%" PRId64 " steps, %zu agents, seed %" PRId64 ", hash %016" PRIx64 "\n", world->steps,
            world_population(world), world->seed, summary->hash);
    fprintf(file, "%.3g ms per step on %d thread%s\n", summary->step_seconds * 1e3, pool_workers(world->runtime.pool),
            pool_workers(world->runtime.pool) == 1 ? "" : "s");
    for (size_t i = 0; i < scene_rule_count(summary->scene); i++)
        if (summary->rules[i] != RULE_NONE)
            text_printf_line(file, "%s: step is %s", scene_rule_name(summary->scene, i), mode_name(summary->rules[i]));
    for (size_t i = 0; i < scene_measure_count(summary->scene); i++)
        text_printf_line(file, "%s = %.8g", scene_measure_name(summary->scene, i), summary->measures[i]);
}

Status print_summary(FILE *file, Scene *scene, int64_t steps, double seconds, bool json) {
    Summary summary = {.scene = scene, .world = scene_world(scene), .steps = (double)MAX(steps, 1)};
    summary.step_seconds = seconds / summary.steps;
    summary.slowdown = summary.step_seconds / summary.world->dt;
    Status status = gather(&summary);
    if (status == STATUS_OK) (json ? print_json : print_text)(file, &summary);
    memory_free(summary.measures);
    memory_free(summary.rules);
    memory_free(summary.backends);
    return status;
}
