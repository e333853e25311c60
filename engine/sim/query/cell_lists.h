/* A species' rows by the cell of neighborhood.h that they are in, for code in sequence that searches a cell or a few.
 * The lists are built on first use and then follow each move, at a constant cost. They never affect a result. */
#pragma once
#include "sim/index/grid.h"

struct World;
struct Species;
struct Search;

typedef struct {
    uint32_t cell; /* NO_ROW if it is in no list */
    uint32_t previous, next;
} CellEntry;

typedef struct {
    bool ready;
    uint32_t count[3];
    int bits;                 /* of a bucket's number. Cells share buckets only where they far outnumber the agents. */
    Rows heads;               /* by bucket */
    ARRAY(CellEntry) entries; /* by row */
} CellLists;

void cell_lists_free(CellLists *lists);
bool cell_lists_never_share_buckets(const Space *space);

/* Call when a row is added, is given a new position, or comes back from being away. */
void cell_lists_update(CellLists *lists, uint32_t row, Vec pos);

/* Those who are present in the cell at a position in the world, in any order; unless it has too many cells. */
Status cell_lists_at(const struct World *world, struct Species *species, Vec pos, Rows *rows, bool *served);

/* These give just what search_within and search_nearest do in sequence, and turn to those where the lists would not
 * serve. */
Status cell_lists_within(const struct World *world, const struct Search *search, Candidates *found);
Status cell_lists_nearest(const struct World *world, const struct Search *search, Candidates *found, uint32_t *row);
