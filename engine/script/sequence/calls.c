#include "script/sequence/calls.h"

#include "script/errors.h"
#include "script/step.h"
#include "script/values.h"

#include <stdio.h>

Sequence *sequence_at(Scene *scene, Sequence **home) {
    if (!*home && !scene->options.interpret) script_check(scene->lua, sequence_create(home, &scene->host));
    return scene->options.interpret ? NULL : *home;
}

/* After a stop, the interpreter would begin again, and blame the first line instead of the loop. */
static void heed_stop(lua_State *lua, const Place *place) {
    SourceLine line = {.line = place->line};
    snprintf(line.file, sizeof line.file, "%s", place->file);
    script_poll(lua, place->line ? &line : NULL);
}

bool next_interpreted_call(lua_State *lua, Sequence *sequence, const Calls *calls, Progress *progress, size_t *number) {
    if (sequence && progress->next >= progress->resume && progress->next < calls->count) {
        script_check(lua, sequence_run(sequence, calls, progress));
        if (progress->gave_up) heed_stop(lua, progress->gave_up);
    }
    *number = progress->next++;
    return *number < calls->count;
}

bool call_once_compiled(Scene *scene, Sequence **home, CallKind kind, double *result) {
    Sequence *sequence = sequence_at(scene, home);
    if (!sequence) return false;
    Calls calls = {kind, read_value(scene->lua, -1), 1, .random = scene->random};
    Progress progress = {0};
    bool compiled = !next_interpreted_call(scene->lua, sequence, &calls, &progress, &(size_t){0});
    *result = progress.result;
    return compiled;
}

void note_interpreted_turns(Scene *scene, Sequence *sequence) {
    if (sequence) tell_slowness(scene, sequence_news(sequence));
}

void describe_sequence(Scene *scene, Sequence **home, Calls calls, RuleReport *report) {
    Sequence *sequence = sequence_at(scene, home);
    SequenceReport found = {0};
    if (sequence && calls.kind != CALLS_LATERS) calls.function = read_value(scene->lua, -1);
    if (sequence) script_check(scene->lua, sequence_report(sequence, &calls, &found));
    *report = (RuleReport){.mode = found.compiled ? RULE_COMPILED : RULE_INTERPRETED,
                           .slow_note = found.reason,
                           .backend = found.backend,
                           .too_short = found.too_short,
                           .may_change_lua = true,
                           .remarks = found.remarks,
                           .remark_count = found.remark_count,
                           .ir = found.ir};
}

static void visit_sequences(Scene *scene, void (*visit)(Sequence *sequence)) {
    for (size_t i = 0; i < scene->species.count; i++) visit(scene->species.items[i].turns);
    for (size_t i = 0; i < scene->fields.count; i++) visit(scene->fields.items[i].turns);
    for (size_t i = 0; i < scene->measures.count; i++) visit(scene->measures.items[i].sequence);
    visit(scene->laters);
    visit(scene->update);
    visit(scene->setup);
}

void reset_sequences(Scene *scene) { visit_sequences(scene, sequence_reset); }
void free_sequences(Scene *scene) { visit_sequences(scene, sequence_destroy); }
