/* What the compiler and the driver of one piece of code in sequence share, and what its routines run with. */
#pragma once
#include "rules/runtime/fetch.h"
#include "rules/runtime/worker.h"
#include "rules/sequence/sequence.h"
#include "rules/sequence/undo_log.h"

enum { MAX_SIGNATURES = 16, MAX_LATER_ARGUMENTS = 24, MAX_DECLINED = 12, MAX_HELD = 64, MAX_NAME_SHOWN = 48 };

/* One function that `later` calls, for the agents of one species. */
typedef struct {
    double function;
    uint32_t species, count;
    Speculation arguments[MAX_LATER_ARGUMENTS];
} Signature;

/* A variable outside the code that it assigns: an upvalue, a global, or a table's field of a constant name.
 * The code works on a copy, which goes back to Lua at each commit. */
typedef struct {
    Fetch where;
    const void *home; /* as counter_home gives it */
    char name[MAX_NAME_SHOWN];
    bool has_metatable; /* its table has, so that nil there may mean anything */
    Kinds kinds;        /* that the code is compiled for */
    int observation;
    Value value, committed;
} Held;

/* An instruction in a branch that could not be compiled, at which the code gives up instead. */
typedef struct {
    const struct Prototype *function;
    int pc;
    const char *reason;
} Declined;

/* Sets of species, in which one bit stands for all whose numbers agree in their low bits. */
static inline uint64_t species_bit(size_t species) { return (uint64_t)1 << species % 64; }

typedef struct Plan {
    CallKind kind;
    Value function;
    size_t owner;
    ARRAY(Signature) signatures;

    /* What the compiler learns. Each pass relies on these, so it is repeated when they grow. All but `declined`
     * outlast the compilation, which spares the next one those passes. */
    ARRAY(Held) held;
    ARRAY(double) changed_tables; /* those that it names and changes in place, and so reads in place too */
    Declined declined[MAX_DECLINED];
    int declined_count;
    bool changes_unnamed_tables;
    uint64_t killed, moved;
    bool may_be_long; /* if it was refused: it has a loop, or calls of which nothing is known */
    bool outdated;    /* one of those two has grown in this pass */
} Plan;

/* A variable that was given a table which may have no number yet. */
typedef struct {
    const Column *columns;
    size_t row;
} StoredTable;

typedef ARRAY(Vec) Offsets;

typedef struct Execution {
    Batch batch; /* first, so that a worker leads here */
    const Host *host;
    Plan *plan;
    UndoLog log;
    ARRAY(StoredTable) stored_tables;
    ARRAY(Offsets) offsets; /* for each list, by row: the way to the agent when the search found it */

    /* The call. */
    uint64_t row; /* of its agent or cell */
    int64_t signature;
    const Value *arguments;
    double result;
} Execution;

static inline Execution *execution_of(const Worker *worker) { return (Execution *)worker->batch; }

/* Says that the code runs slowly. Without a reason, it is a value that needs the interpreter. */
void plan_note_slowness(const Plan *plan, Diagnostic *note, Place place, const char *reason);
