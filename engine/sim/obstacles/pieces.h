/* The convex pieces that obstacles are made of. All that is ever asked of one is its nearest point. */
#pragma once
#include "sim/space.h"

#include <stdint.h>

typedef enum {
    PIECE_BALL,     /* center a, and radius b.x */
    PIECE_BOX,      /* from a to b */
    PIECE_EDGE,     /* from a to b at every height, with the normal c on its outer side */
    PIECE_TRIANGLE, /* a, b, c, anticlockwise from above */
    PIECE_INTERIOR, /* no surface: from a to b, a point may be inside the piece's obstacle */
    PIECE_REMOVED,
} PieceKind;

typedef struct {
    PieceKind kind;
    uint32_t place; /* in the order of the tree that holds it */
    int64_t owner;
    Vec a, b, c;
} Piece;

typedef struct {
    double distance; /* negative inside a ball or a box */
    Vec normal;      /* the way out */
} Gap;

Bounds piece_bounds(const Piece *piece);
Gap piece_gap(const Piece *piece, Vec pos);

/* How far along a unit direction the gap falls to `level`, to within `tolerance`; or infinity if that is past `reach`.
 * `gap` is the one at `from`, and becomes the one there. */
double piece_approach(const Piece *piece, Vec from, Vec direction, double reach, double level, double tolerance,
                      Gap *gap);
