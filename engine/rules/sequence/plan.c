#include "rules/sequence/plan.h"

void plan_note_slowness(const Plan *plan, Diagnostic *note, Place place, const char *reason) {
    static const char *const NAMES[] = {
        [CALLS_AGENTS] = "step",         [CALLS_CELLS] = "step",        [CALLS_LATERS] = "a later call",
        [CALLS_UPDATE] = "scene.update", [CALLS_SETUP] = "scene.setup", [CALLS_MEASURE] = "a measure",
    };
    const char *name = NAMES[plan->kind];
    diagnostic_set_note(note, place.file, place.line,
                        reason ? MESSAGE("note/slow-code", name, reason) : MESSAGE("note/slow-code-value", name));
}
