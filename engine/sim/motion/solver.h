/* The position-based solver. It takes agents where their velocities have just carried them, and corrects those
 * positions: first to avoid collisions that lie ahead, then to undo overlaps. The velocity is what remains.
 * Every agent gathers its own corrections, in an order that depends only on positions and ids. */
#pragma once
#include "base/status.h"

#include <stdbool.h>

typedef enum { AVOID_OFF, AVOID_BRAKE, AVOID_SIDESTEP } Avoidance;

/* How a species meets others. */
typedef struct {
    bool solid;
    Avoidance avoid;
    double horizon;  /* seconds */
    double view_cos; /* the cosine of half its field of view */
    int look_every;  /* steps */
} BodyOptions;

static inline bool takes_part(const BodyOptions *options) { return options->solid || options->avoid; }

typedef struct Solver Solver;
struct World;

Status solver_run(struct World *world);
void solver_destroy(Solver *solver);
