/* The index for code that runs in sequence, where agents move, appear and die between one search and the next.
 * It is a hash of cells that is built on first use and then kept up to date. It moves no rows, and its callers order
 * what it finds by id, so using it has no effect on the run. */
#pragma once
#include "sim/index/grid.h"

typedef struct {
    uint32_t row, next;
} NearbyEntry;

typedef struct {
    bool ready;
    double per_length;
    size_t wasted; /* work that a cell size fit for the latest searches would have saved */
    Rows heads;
    ARRAY(NearbyEntry) entries; /* a moved row keeps its old entry too */
    Rows latest;                /* each row's current entry */
} Nearby;

void nearby_free(Nearby *nearby);

/* Call when a row is added or given a new position. */
void nearby_update(Nearby *nearby, uint32_t row, Vec pos);

/* Lists each row within the radius once, among others. `points` are the rows as they are now. */
Status nearby_collect(Nearby *nearby, const Space *space, const Points *points, Vec center, double radius, Rows *found);
