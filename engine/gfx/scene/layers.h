/* The layers of a picture, for stage.c to draw in order. */
#pragma once
#include "gfx/scene/stage.h"

typedef struct {
    Stage *stage;
    Canvas *canvas;
    const Frame *frame;
    const Camera *camera;
    const Look *look;
    double progress;
} Shot;

Status field_image_draw(const Shot *shot);

Status obstacles_draw_flat(const Shot *shot);

/* Leaves their depths in the canvas, to hide what is behind them. */
Status obstacles_draw_solid(const Shot *shot);

void agents_draw_flat(const Shot *shot);
Status agents_draw_solid(const Shot *shot);

Status marks_draw(const Shot *shot, Section section);

/* One mark, in the given colour in place of its own. */
Status mark_draw(const Shot *shot, const Mark *mark, Color color);

/* Leaves in the stage's `outline` how a polygon appears, less what is behind the camera. */
Status shot_outline(const Shot *shot, const Vec *points, size_t count, size_t *outline_count);

/* The corners of a box are numbered with a bit for each axis. */
static inline Vec box_corner(Vec min, Vec max, int corner) {
    return vec(corner & 1 ? max.x : min.x, corner & 2 ? max.y : min.y, corner & 4 ? max.z : min.z);
}

/* Dims a colour with distance, across the depth of the world. */
Color shot_haze(const Shot *shot, Color color, double depth);
