/* The file beside a sweep's table that says which experiment made it, and holds each outcome as soon as it is known.
 * It only grows, and every entry has a checksum, so a kill at any moment loses only the runs under way. The tables are
 * written from it. While it is open, no other sweep can open it. */
#pragma once
#include "app/sweep/outcome.h"

typedef struct {
    const Plan *plan;
    char *path;
    FILE *file;
    long *places; /* of each run's entry, or 0 */
    long end;     /* of the last whole entry; 0 if the file is not this plan's */
    size_t done;
    bool is_foreign; /* it holds outcomes of another experiment */
    Outcome *latest;
} Journal;

/* Reads what is there, and changes nothing. Call journal_close whatever it returns. */
Status journal_open(Journal *journal, const Plan *plan);
void journal_close(Journal *journal);

/* From now on it counts as another experiment's. The file stays as it is. */
void journal_disown(Journal *journal);

/* Empties it and makes it this plan's. */
Status journal_restart(Journal *journal);

Status journal_add(Journal *journal, const Outcome *outcome);
void journal_forget(Journal *journal, size_t run);

static inline bool journal_has(const Journal *journal, size_t run) { return journal->places[run] != 0; }

/* The outcome lasts until the next call. */
Status journal_read(Journal *journal, size_t run, const Outcome **outcome);
