/* What a rule has met at each site, as it ran, that could not be known before: type feedback. It outlasts compilations.
 * Code is compiled for just what its site has met. On meeting more it stops, and is compiled and run again. */
#pragma once
#include "base/memory.h"
#include "sim/value.h"

#include <stdatomic.h>
#include <stdint.h>

enum { MAX_OBSERVED_OBJECTS = 64 };

typedef struct {
    uint64_t site;
    _Atomic Kinds kinds;   /* of what a table gave */
    ARRAY(double) objects; /* rising: the functions, species and the like that agents chose among */
    int misfits;           /* how often a fetch found other than it was compiled for */
} Observation;

/* All zeros is an empty one. */
typedef ARRAY(Observation) Feedback;

/* Adds the site if it is new. */
Status feedback_find(Feedback *feedback, uint64_t site, int *number);
Status feedback_add_object(Observation *observation, double object);

/* For when object numbers are given out afresh. */
void feedback_forget_objects(Feedback *feedback);
void feedback_free(Feedback *feedback);
