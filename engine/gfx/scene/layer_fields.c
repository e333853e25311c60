/* Fields, as smooth colour. A 3D field is a mist: a coarse picture of it is made by following rays through it. */
#include "gfx/raster/image.h"
#include "gfx/scene/layers.h"

enum { MIST_ROWS = 96 };

/* How much of a cell's colour a ray picks up in crossing it. */
static const float MIST_DENSITY = 0.3F;

/* Narrows [enter, leave] to where a ray is inside the grid. Both vectors are in cells. */
static void cross_grid(const FrameFieldImage *fields, Vec start, Vec way, double *enter, double *leave) {
    for (int i = 0; i < 3; i++) {
        double low = -start.axis[i] / way.axis[i], high = (fields->cells[i] - start.axis[i]) / way.axis[i];
        *enter = MAX(*enter, MIN(low, high));
        *leave = MIN(*leave, MAX(low, high));
    }
}

static Pixel follow_ray(const Shot *shot, Point pixel) {
    const FrameFieldImage *fields = &shot->frame->field_image;
    const Pixel *cells = frame_items(shot->frame, SECTION_FIELD_IMAGE);
    const Canvas *canvas = shot->canvas;
    Vec eye = camera_eye(shot->camera), start, way = vec_sub(camera_place(shot->camera, pixel), eye);
    for (int i = 0; i < 3; i++) {
        double per_unit = fields->cells[i] / (fields->max.axis[i] - fields->min.axis[i]);
        start.axis[i] = (eye.axis[i] - fields->min.axis[i]) * per_unit;
        way.axis[i] = way.axis[i] * per_unit * shot->camera->zoom / shot->camera->focal + 1e-12;
    }
    double enter = 0, leave = INFINITY, step = 1 / vec_length(way);
    if (canvas->depth)
        leave = canvas->depth[(size_t)clamp(pixel.y, 0, canvas->height - 1) * canvas->width +
                              (size_t)clamp(pixel.x, 0, canvas->width - 1)];
    cross_grid(fields, start, way, &enter, &leave);

    float sum[4] = {0}; /* bytes would round a faint mist to the wrong hue */
    for (int i = (int)clamp((leave - enter) / step, 0, 1000); i-- > 0;) {
        Vec at = vec_add_scaled(start, way, enter + (i + 0.5) * step);
        size_t index = 0;
        for (int axis = 2; axis >= 0; axis--)
            index = index * fields->cells[axis] + (size_t)clamp(at.axis[axis], 0, fields->cells[axis] - 1);
        if (cells[index] == 0) continue;
        float clear = 1 - (float)(cells[index] >> 24) * (MIST_DENSITY / 255);
        for (int n = 0; n < 4; n++) sum[n] = sum[n] * clear + (float)(cells[index] >> 8 * n & 0xff) * MIST_DENSITY;
    }
    return (Pixel)sum[0] | (Pixel)sum[1] << 8 | (Pixel)sum[2] << 16 | (Pixel)sum[3] << 24;
}

static Status draw_mist(const Shot *shot) {
    double side = (double)shot->canvas->height / MIST_ROWS;
    int columns = (int)ceil(shot->canvas->width / side);
    TRY(ARRAY_RESERVE(shot->stage->field_image, (size_t)columns * MIST_ROWS));
    Pixel *mist = shot->stage->field_image.items;
    for (int y = 0; y < MIST_ROWS; y++)
        for (int x = 0; x < columns; x++)
            mist[y * columns + x] = follow_ray(shot, (Point){(x + 0.5) * side, (y + 0.5) * side});
    return image_stretch(shot->canvas, (Image){mist, columns, MIST_ROWS}, (Point){0, 0},
                         (Point){columns * side, shot->canvas->height}, FILTER_SMOOTH);
}

Status field_image_draw(const Shot *shot) {
    const FrameFieldImage *fields = &shot->frame->field_image;
    if (frame_count(shot->frame, SECTION_FIELD_IMAGE) == 0) return STATUS_OK;
    if (shot->camera->three_d) return draw_mist(shot);
    Image image = {frame_items(shot->frame, SECTION_FIELD_IMAGE), (int)fields->cells[0], (int)fields->cells[1]};
    return image_stretch(shot->canvas, image, camera_project(shot->camera, fields->min).at,
                         camera_project(shot->camera, fields->max).at, fields->smooth ? FILTER_SMOOTH : FILTER_BLOCKS);
}
