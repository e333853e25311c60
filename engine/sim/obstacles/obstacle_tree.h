/* The obstacles' own index: trees of bounding boxes, so that pieces of any size and number cost a few tests. */
#pragma once
#include "sim/obstacles/obstacles.h"

/* All that lies within `radius` of the stretch from `from` to `from + direction * reach`. */
typedef struct Visit Visit;
struct Visit {
    Vec from, direction;
    double reach, radius; /* `visit` may shrink both */
    /* Called in no set order. `from` has been carried over any wrapping edges, to the piece's side of them. */
    void (*visit)(Visit *self, const Piece *piece, Vec from);
};

void obstacles_visit(const Obstacles *obstacles, Visit *visit);

/* Makes a piece PIECE_REMOVED, and tells its tree. */
void obstacles_retire_piece(Obstacles *obstacles, size_t index);
