/* Small agents in 2D. Each pose that occurs is drawn once, and from then on stamped in any colour.
 * A pose is rounded to steps too fine to see: of size, of heading, of stride, and of position within a pixel. */
#pragma once
#include "gfx/scene/figure.h"

/* From this radius in pixels up, few agents fit in view, and each is drawn exactly. */
#define SPRITE_RADIUS 7.0
#define SPRITE_REACH 24.0

typedef struct Sprites Sprites;

Status sprites_create(Sprites **sprites);
void sprites_destroy(Sprites *sprites);

/* Call before a frame's agents. It forgets its pictures if the shapes have changed. */
void sprites_begin(Sprites *sprites, const Frame *frame);

/* Whether a pose is small and opaque enough to be stamped. */
static inline bool sprites_suit(const Shape *shape, double radius, Color color) {
    return radius < SPRITE_RADIUS && radius * shape->reach < SPRITE_REACH && (color & 0xff) == 0xff;
}

/* The pose must suit, and reach into the canvas. */
void sprites_stamp(Sprites *sprites, Canvas *canvas, const Frame *frame, unsigned shape, const Pose *pose);
