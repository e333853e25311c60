/* Which cells of the board (cells.h) are free, so that one of a few among many can be found without looking at all.
 * It is built when it is wanted and then kept up to date. What it answers depends on the world alone. */
#pragma once
#include "sim/index/grid.h"

struct World;

enum { OCCUPANCY_MAX_CELLS = 1 << 24 };

typedef struct {
    bool ready;
    uint64_t obstacles_version;
    Vec sides;
    size_t free;
    Rows holders; /* by cell: its living agents, and one more if an obstacle or the edge of a map takes it */
    Rows sums;    /* a Fenwick tree, from 1, of the free cells in each block of cells */
} Occupancy;

void occupancy_free(Occupancy *occupancy);

/* The number of whole cells in the world. */
double occupancy_cells(const Space *space);

bool occupancy_is_current(const struct World *world);

/* For a world of 1 to OCCUPANCY_MAX_CELLS cells. */
Status occupancy_prepare(struct World *world);

/* Call with 1 when a living agent comes to a position, and with -1 when it leaves or dies. */
void occupancy_count(Occupancy *occupancy, Vec pos, int change);

bool occupancy_is_free(const Occupancy *occupancy, Vec center);

/* The centre of a free cell, counted from 0 in order of position. */
Vec occupancy_nth_free(const Occupancy *occupancy, int dims, size_t nth);
