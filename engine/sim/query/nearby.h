/* The index for code that runs in sequence, where agents move, appear and die between one search and the next.
 * It is a hash of cells that is built on first use and then kept up to date, at a constant cost for each change. It
 * moves no rows, and its callers order what it finds by id, so using it has no effect on the run. */
#pragma once
#include "sim/index/grid.h"

enum { NEARBY_MAX_CELLS = 1 << 30 }; /* along an axis */

/* A row's place in the list of its bucket. */
typedef struct {
    uint32_t bucket; /* NO_ROW if it is in none */
    uint32_t previous, next;
} NearbyEntry;

typedef struct {
    bool ready;
    double per_length;
    size_t wasted; /* work that a cell size fit for the latest searches would have saved */
    double wanted; /* the `per_length` for the search that last wasted any */
    Rows heads;
    ARRAY(NearbyEntry) entries; /* by row, for as many as there are heads */
} Nearby;

void nearby_free(Nearby *nearby);

/* Call when a row is added, is given a new position, or comes back after it was removed. */
void nearby_update(Nearby *nearby, uint32_t row, Vec pos);

/* For a row that searches need not find. It may still be listed. */
void nearby_remove(Nearby *nearby, uint32_t row);

/* Lists each row within the radius once, among others. `points` are the rows as they are now. */
Status nearby_collect(Nearby *nearby, const Space *space, const Points *points, Vec center, double radius, Rows *found);
