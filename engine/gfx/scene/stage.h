/* Draws a frame as seen by a camera: ground, fields, obstacles, agents, and marks on top.
 * The files that do each part share this struct; others use only `camera`, `look` and the functions below. */
#pragma once
#include "gfx/raster/text.h"
#include "gfx/scene/camera.h"
#include "gfx/scene/sprites.h"
#include "wire/frame.h"

typedef struct {
    Color backdrop, ground, edge, obstacle, ink;
    bool light;   /* darkens pale agents, which would be lost on a pale ground */
    double scale; /* pixels to a point */
} Look;

extern const Look LOOK_DARK, LOOK_LIGHT;

/* An agent's place in the order from far to near. */
typedef struct {
    uint32_t agent, rank;
} Ranked;

typedef struct {
    Camera camera;
    Look look;
    Typesetter *typesetter;
    Sprites *sprites;
    /* Working memory. */
    ARRAY(float) depth;
    ARRAY(Ranked) ranked;
    ARRAY(Point) outline;
    ARRAY(Pixel) field_image;
} Stage;

/* On failure the stage must still be closed. */
Status stage_open(Stage *stage);
void stage_close(Stage *stage);

/* `progress` runs from 0, where the agents were in the frame before, to 1, where they are in this one. */
Status stage_draw(Stage *stage, Canvas *canvas, const Frame *frame, double progress);

/* Where an agent is drawn. */
static inline Vec stage_agent_place(const Frame *frame, const FrameAgent *agent, double progress) {
    Vec place;
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        place.axis[i] = frame->origin.axis[i] + agent->pos[i] - agent->moved[i] * (1 - progress);
        if (!(frame->wraps >> i & 1)) continue;
        if (place.axis[i] < frame->min.axis[i]) place.axis[i] += frame->max.axis[i] - frame->min.axis[i];
        if (place.axis[i] > frame->max.axis[i]) place.axis[i] -= frame->max.axis[i] - frame->min.axis[i];
    }
    return place;
}

/* The agent under a pixel, or failing that the nearest within `slack` pixels. NULL if there is none. */
const FrameAgent *stage_pick(const Stage *stage, const Frame *frame, double progress, Point pixel, double slack);
const FrameAgent *stage_find(const Frame *frame, uint32_t id);

/* A scene's colour as this look shows it. */
Color look_color(const Look *look, Color color);
