/* Diffusion and decay. Whatever leaves a cell enters its neighbour, and nothing passes a closed face.
 *
 * A slow field takes a few explicit steps. A fast one takes one implicit step along each axis, which costs the same at
 * any rate. Both spread a deposit to a variance of 2 x rate x time along each axis, and neither can overshoot. */
#pragma once
#include "sim/world.h"

Status field_spread_and_fade(Field *field, World *world);

/* An implicit step solves this many lines of cells side by side, in this many numbers for each cell. */
enum { BUNDLE_LINES = 8, BUNDLE_ARRAYS = 4 };

typedef struct {
    Field *field;
    double rates[3]; /* the part of a difference that crosses a face */
    double keep;     /* what decay leaves */
    int axis;        /* of an implicit step */
    Outbox *outboxes;
} Spread;

/* Jobs for the pool: over cells, over rows along x (into `spare`), and over bundles of lines. */
WIDE_DECLARE(void, diffusion_fade, void *spread, size_t begin, size_t end, int worker);
WIDE_DECLARE(void, diffusion_explicit, void *spread, size_t begin, size_t end, int worker);
WIDE_DECLARE(void, diffusion_implicit, void *spread, size_t begin, size_t end, int worker);
