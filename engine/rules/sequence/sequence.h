/* Code in sequence, compiled at a width of 1: the turns of an ordered step, `later` calls, scene.update, scene.setup or
 * a measure. This is the folder's door.
 *
 * Such code changes the world as it goes. So calls run a few at a time under an undo log (undo_log.h), and their writes
 * to Lua's variables and tables are held back. If one gives up, the calls are undone, those before it run again, and it
 * is left to the interpreter, which either succeeds or raises the very error that it always would. */
#pragma once
#include "rules/host.h"
#include "rules/ir/op.h"

typedef enum {
    CALLS_AGENTS,  /* function(agent, dt), for each that still lives */
    CALLS_CELLS,   /* function(field, cell, dt), whose result is stored */
    CALLS_LATERS,  /* each its own function */
    CALLS_UPDATE,  /* function(dt), once */
    CALLS_SETUP,   /* function(), once */
    CALLS_MEASURE, /* function(), once, which may not change the world */
} CallKind;

typedef struct {
    CallKind kind;
    Value function;
    size_t count;
    size_t owner;          /* the species or the field; or the first of the world's `laters` */
    const uint32_t *turns; /* for each call, its cell or its place in `agents` */
    const Agent *agents;
    Random *random;
} Calls;

typedef struct Sequence Sequence;

Status sequence_create(Sequence **sequence, const Host *host);
void sequence_destroy(Sequence *sequence);

/* Forgets the program, and with it every object number. */
void sequence_reset(Sequence *sequence);

/* How far the calls have come. All zeros is their beginning. */
typedef struct {
    size_t next;          /* the first that has not run */
    size_t resume;        /* the interpreter is to run those before this one */
    const Place *gave_up; /* or NULL. It also gives up when the world's cancel flag is set. */
    double result;        /* of a measure */
} Progress;

/* Runs calls from progress->next on, for as long as it can. Lua must not be running a rule. */
Status sequence_run(Sequence *sequence, const Calls *calls, Progress *progress);

/* Call after the last of a step's calls. Gives the reason why most were interpreted if the user should now hear it:
 * when it is a new one, and the step was not a rare exception. */
const Diagnostic *sequence_news(Sequence *sequence);

typedef struct {
    bool too_short;           /* to gain */
    bool compiled;            /* most of the latest calls were, or the next will be */
    const Diagnostic *reason; /* why not; may be NULL */
    const char *backend;      /* as rules/backend.h names it, if it is compiled */
    const Diagnostic *remarks;
    size_t remark_count;
    const struct Ir *ir;
} SequenceReport;

/* Compiles it if it must. The report lasts until the sequence is next used. */
Status sequence_report(Sequence *sequence, const Calls *calls, SequenceReport *report);
