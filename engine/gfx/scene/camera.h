/* Where the world appears on a canvas. In 2D, x runs right and y runs down. In 3D, z is up and the camera circles its
 * target. Set the fields through the functions, which keep the axes in step. */
#pragma once
#include "base/vec.h"
#include "gfx/raster/canvas.h"

typedef struct {
    bool three_d;
    Vec target;
    double zoom;                  /* pixels to a unit, at the target */
    double least_zoom, most_zoom; /* so that the world cannot be lost */
    double yaw, pitch;
    Point center; /* where the target appears */
    double focal; /* in pixels */
    Vec right, down, ahead;
} Camera;

/* `scale` is pixels to a unit there, and 0 behind the camera. */
typedef struct {
    Point at;
    double scale, depth;
} Projected;

/* Shows all of the world's box in that part of the canvas. */
void camera_fit(Camera *camera, int dimensions, Vec min, Vec max, Point view_min, Point view_max);
void camera_pan(Camera *camera, Point by);
void camera_orbit(Camera *camera, double yaw, double pitch);

/* What is under the anchor stays there. */
void camera_zoom(Camera *camera, double factor, Point anchor);

/* The place under a pixel. In 3D it is as far away as the target. */
Vec camera_place(const Camera *camera, Point pixel);
Vec camera_eye(const Camera *camera);

/* Nothing nearer than this depth is drawn. */
static inline double camera_near(const Camera *camera) { return camera->focal / camera->zoom * 0.02; }

static inline Projected camera_project(const Camera *camera, Vec place) {
    Vec offset = vec_sub(place, camera->target);
    double depth = camera->focal / camera->zoom + vec_dot(offset, camera->ahead), scale = camera->zoom;
    if (camera->three_d) scale = depth >= camera_near(camera) ? camera->focal / depth : 0;
    return (Projected){{camera->center.x + vec_dot(offset, camera->right) * scale,
                        camera->center.y + vec_dot(offset, camera->down) * scale},
                       scale,
                       depth};
}

/* Shortens a line to the part in front of the camera. False if there is none. */
bool camera_clip(const Camera *camera, Vec *from, Vec *to);
