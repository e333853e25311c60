/* Rings: closed lines of corners, as polygons have. The last corner joins the first, and only x and y count. */
#pragma once
#include "sim/obstacles/box_tree.h"

/* Above 0 if c is to the left of the way from a to b, with y upwards. */
static inline double turn_of(Vec a, Vec b, Vec c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/* Whether two sides pass through each other. Touching does not count. */
static inline bool sides_cross(Vec a, Vec b, Vec c, Vec d) {
    return turn_of(a, b, c) * turn_of(a, b, d) < 0 && turn_of(c, d, a) * turn_of(c, d, b) < 0;
}

/* Above 0 if the inside is on the left. */
double ring_twice_area(const Vec *ring, size_t count);

/* Fails unless the corners could be a ring of a polygon. */
Status ring_check(const Vec *ring, size_t count);

/* Finds the rings that are round a position, without looking at most of their sides. It borrows `points` and `ends`,
 * which holds one past each ring's last point. */
typedef struct RingIndex RingIndex;
Status ring_index_create(const Vec *points, const size_t *ends, size_t count, RingIndex **index);
void ring_index_free(RingIndex *index);

typedef struct {
    const RingIndex *index;
    BoxSearch boxes;
} RingSearch;

RingSearch ring_search(const RingIndex *index, Vec pos);
bool ring_search_next(RingSearch *search, uint32_t *ring); /* in no set order */
