/* What a world runs with: threads, working memory, timers and the cancel flag.
 *
 * None of it is saved or hashed, and between steps none of it bears on a later step. A world with a new runtime, of
 * any number of threads, goes on to the same run. */
#pragma once
#include "base/os/cancel.h"
#include "sim/outbox.h"
#include "sim/query/grouping.h"
#include "sim/query/occupancy.h"

typedef enum { PHASE_INDEX, PHASE_RULES, PHASE_MOTION, PHASE_FIELDS, PHASE_SEQUENCE, PHASE_COUNT } Phase;
extern const char *const PHASE_NAMES[PHASE_COUNT];

typedef struct {
    Pool *pool;
    Outbox *outboxes;    /* one for each worker */
    ARRAY(Later) laters; /* of all outboxes, in the order of their turns; those of an applied rule lie on top */
    ARRAY(Value) later_values;
    uint64_t phase_key; /* of the random numbers of the latest phase of rules */
    bool applying;      /* that phase was begun by code in sequence, and has not ended */
    Solver *solver;
    Occupancy occupancy;
    Grouping grouping;
    uint64_t layout;      /* grows when a species is added, a column gains memory or a variable holds something new */
    CancelFlag cancel;    /* set when the step must be given up */
    IndexWork index_work; /* of the latest step */
    double seconds[PHASE_COUNT]; /* wall time, summed over all steps */
} Runtime;

/* For a zeroed runtime, which must be freed even if this fails. */
Status runtime_start(Runtime *runtime, int threads);
void runtime_free(Runtime *runtime);

/* Makes room for what rules may ask of this many species. */
Status runtime_reserve_species(Runtime *runtime, size_t count);
