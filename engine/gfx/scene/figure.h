/* Draws one agent's shape, part by part. */
#pragma once
#include "gfx/raster/quads.h"
#include "wire/frame.h"

typedef struct {
    Point at;
    /* How one radius ahead, aside and above appears: x and y in pixels, and z away from the viewer. */
    Vec axes[3];
    double radius; /* in pixels */
    double gait;   /* in strides */
    unsigned switches;
    Color color;
    bool three_d; /* sorts the parts by depth, and lights them */
} Pose;

/* A pose seen from above. `heading` is a unit vector. */
Pose pose_flat(Point at, Point heading, double radius);

void figure_paint(Canvas *canvas, const Frame *frame, const Shape *shape, const Pose *pose);

/* An agent too small to have a shape: a soft spot that moves smoothly between pixels. */
static inline __attribute__((always_inline)) void figure_paint_speck(Canvas *canvas, Point at, double radius,
                                                                     Color color) {
    double left = at.x - 0.5, top = at.y - 0.5;
    if (!(left >= canvas->clip.left && left < canvas->clip.right - 1 && top >= canvas->clip.top &&
          top < canvas->clip.bottom - 1))
        return;
    int x = (int)left, y = (int)top;
    unsigned across = (unsigned)((left - x) * 256), down = (unsigned)((top - y) * 256);
    /* Its area, but never so little that a sparse world looks empty. */
    unsigned ink = (unsigned)(MAX(radius * radius * 2.6, 0.85) * opacity_of(color));
    unsigned lower = ink * down >> 8, upper = ink - lower;
    Quad amounts = {MIN(upper * (256 - across) >> 8, OPAQUE), MIN(upper * across >> 8, OPAQUE),
                    MIN(lower * (256 - across) >> 8, OPAQUE), MIN(lower * across >> 8, OPAQUE)};
    if (canvas->depth) {
        for (int i = 0; i < QUAD; i++) canvas_blend(canvas, x + i % 2, y + i / 2, pixel_of(color), amounts[i]);
        return;
    }
    Pixel *first = canvas_row(canvas, y) + x, *second = first + canvas->width;
    Quad mixed = quad_mix((Quad){first[0], first[1], second[0], second[1]}, quad_all(pixel_of(color)), amounts);
    first[0] = mixed[0];
    first[1] = mixed[1];
    second[0] = mixed[2];
    second[1] = mixed[3];
}

/* Below this radius in pixels, an agent is a speck. */
#define SPECK_RADIUS 0.9
