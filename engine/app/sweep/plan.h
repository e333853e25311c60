/* An experiment: which runs there are, numbered as the table's rows. The first --vary changes slowest, and the seed
 * fastest. A plan never changes once made, and depends only on the command line and the scene's text. */
#pragma once
#include "app/arguments.h"
#include "app/catalog.h"
#include "base/os/system.h"

#include <stdio.h>

enum { PLAN_MAX_RUNS = 1000000, PLAN_MAX_AXES = 64 };

/* A parameter and its values as text. One given with --set has a single value. */
typedef struct {
    const char *name;
    const char **values;
    size_t count;
    size_t stride; /* how many runs pass before the next value */
    bool is_range;
    const char *typed; /* all the values, as they were given */
} Axis;

typedef struct {
    const Arguments *arguments;
    SceneFile scene;
    char folder[PATH_SIZE];   /* the scene's, or "" */
    Axis axes[PLAN_MAX_AXES]; /* those varied come first */
    size_t axis_count, varied_count;
    size_t repeats, runs;
    int64_t sample_every; /* 0 without a time series */
    bool summarises;      /* measures are read at every step, for their means and peaks */
    uint64_t fingerprint; /* of all that decides the table's bytes */
    Arena arena;
} Plan;

/* Call plan_free whatever it returns. */
Status plan_make(Plan *plan, const Arguments *arguments);

/* Says what was understood, where a value was probably meant otherwise. */
void plan_tell_doubts(const Plan *plan, void (*tell)(const char *doubt));

void plan_free(Plan *plan);

static inline size_t axis_position(const Axis *axis, size_t run) { return run / axis->stride % axis->count; }
static inline const char *axis_value(const Axis *axis, size_t run) { return axis->values[axis_position(axis, run)]; }

static inline int64_t plan_seed(const Plan *plan, size_t run) {
    return plan->arguments->options.seed + (int64_t)(run % plan->repeats);
}
