/* What the tree and the patches have in common: rows in an order of their own, and boxes that are tested in packs. */
#pragma once
#include "sim/index/grid.h"

/* Each leaf or tile is one run of places. */
typedef struct {
    Rows rows;        /* the row at each place */
    Coarse coarse[3]; /* and its position */
} IndexRows;

enum { PACK = 8 };

/* Boxes by their middles and half widths, which lets one reach over a wrapping edge. */
typedef struct {
    float middle[3][PACK], half[3][PACK];
} BoxPack;

/* The box grows by the grid's slack, which covers the rounding. */
static inline void pack_box(BoxPack *pack, int slot, const Grid *grid, Vec middle, Vec extent) {
    for (int a = 0; a < 3; a++) {
        pack->middle[a][slot] = (float)middle.axis[a];
        pack->half[a][slot] = (float)(extent.axis[a] / 2) + grid->slack;
    }
}
