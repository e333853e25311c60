/* A map's rings laid over one another: a graph in the plane, whose sides meet only at their ends. Corners within
 * `tolerance` are one corner, and a side that passes that near a corner goes through it. */
#pragma once
#include "sim/maps/map.h"

/* A side, taken one way. Its face is on its left, with y upwards. */
typedef struct {
    uint32_t from, to;
    uint32_t back, next; /* the same side the other way; and the next one round the face */
    double angle;        /* grows with the true angle, from 0 to 4 */
} HalfEdge;

/* All zeros is an empty one. */
typedef struct {
    double tolerance;
    ARRAY(Vec) corners;
    ARRAY(HalfEdge) edges; /* by their first corner, and then by angle */
    size_t parts;          /* that the rings' sides were cut into, counting those that lie on one another */
} Overlay;

/* The caller frees the overlay, even after a failure. */
Status overlay_build(Overlay *overlay, const Map *map);
void overlay_free(Overlay *overlay);
