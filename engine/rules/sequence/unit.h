/* A unit is a few calls that are kept or undone together. */
#pragma once
#include "rules/sequence/program.h"
#include "rules/tables/transaction.h"

/* All zeros is one that has not run. */
typedef struct {
    Execution execution;
    Transaction transaction;
} Unit;

typedef struct {
    size_t stopped_at;    /* the call that gave up, or the end */
    const Place *gave_up; /* NULL if none did, or if it had no signature */
    const char *reason;   /* may be NULL */
    Retry retry;
} UnitOutcome;

/* Call once the program fits, and again whenever the interpreter has run. */
Status unit_prepare(Unit *unit, SequenceProgram *program, const Host *host, const Random *random);

/* Runs the calls from `first` up to `end` and commits them. If one gives up, all is as it was before the first. */
Status unit_run(Unit *unit, SequenceProgram *program, const Calls *calls, size_t first, size_t end, int attempt,
                UnitOutcome *outcome);

void unit_free(Unit *unit);
