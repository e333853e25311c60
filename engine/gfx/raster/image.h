/* Grids of pixels, stretched over a canvas or kept as PNG. */
#pragma once
#include "gfx/raster/canvas.h"

typedef struct {
    const Pixel *pixels;
    int width, height;
} Image;

typedef enum {
    FILTER_BLOCKS,
    FILTER_LINEAR,
    FILTER_SMOOTH, /* a quadratic spline, which hides the grid however far it is magnified */
} Filter;

/* Lays the image over the box from `min` to `max`. */
Status image_stretch(Canvas *canvas, Image image, Point min, Point max, Filter filter);

Status image_read_png(Canvas *canvas, const char *bytes, size_t size);
Status image_write_png(const Canvas *canvas, const char *path);
