/* What an agent looks like: a list of parts, drawn in order. Lengths are in the agent's radii, with x ahead of it,
 * y to its side and z above it. scripts/scene/api/shapes.lua makes these from what a scene writes. */
#pragma once
#include "base/color.h"

#include <stdint.h>

enum { SHAPE_MAX_PARTS = 64, PART_MAX_POINTS = 32, SHAPE_MAX_SWITCHES = 8 };

typedef enum { PART_BALL, PART_LINE, PART_POLYGON } PartKind;

typedef struct {
    float at[3];
    float swing[3]; /* how far it moves each way during a stride */
} PartPoint;

typedef struct {
    uint32_t kind;
    uint32_t first_point, point_count;
    uint32_t switches; /* drawn only for agents that have all of these */
    Color color;       /* 0 for the agent's own */
    float shade;       /* from -1, black, to 1, white */
    float gloss;       /* how rounded a ball looks, from 0 to 1 */
    float detail;      /* drawn only when the agent's radius is at least this many pixels */
    float phase;       /* of its swing, in strides */
    float size[3];     /* a ball's radii; a line's width comes first */
} Part;

typedef struct {
    uint32_t first_part, part_count;
    float stride; /* the distance walked in one swing to and fro; 0 if nothing swings */
    float reach;  /* no part goes further from the centre */
} Shape;
