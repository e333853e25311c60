/* Pixels in memory. Everything is drawn into a canvas by the processor, so a window, a picture and a test all get the
 * same result, with or without a graphics card. */
#pragma once
#include "base/color.h"
#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

typedef uint32_t Pixel; /* 0xAARRGGBB, premultiplied */

typedef struct {
    double x, y;
} Point;

/* Right and bottom are just outside. */
typedef struct {
    int left, top, right, bottom;
} Area;

enum { CANVAS_MAX_SIDE = 16384, OPAQUE = 256 };

/* All zeros is an empty one. */
typedef struct {
    Pixel *pixels;
    int width, height;
    Area clip;
    float *coverage;    /* a row of zeros, for filling polygons */
    const float *depth; /* if set, a pixel is drawn only where this is further than z */
    float z;
} Canvas;

/* Leaves it transparent, unless it has that size already. */
Status canvas_resize(Canvas *canvas, int width, int height);
void canvas_free(Canvas *canvas);

Area canvas_area(const Canvas *canvas);
void canvas_fill(Canvas *canvas, Area area, Pixel pixel);

/* The pixels inside the clip that this box touches. Any numbers will do, however large. */
Area canvas_touched(const Canvas *canvas, double left, double top, double right, double bottom);

/* Not-a-number gives `low`. */
static inline double clamp(double x, double low, double high) { return x > low ? (x < high ? x : high) : low; }

static inline Pixel *canvas_row(const Canvas *canvas, int y) { return canvas->pixels + (size_t)y * canvas->width; }
static inline Pixel pixel_of(Color color) { return color >> 8 | 0xff000000; }
static inline unsigned opacity_of(Color color) { return (color & 0xff) + (color >> 7 & 1); }

/* From `under` at 0 to `over` at OPAQUE, two channels to a multiplication. */
static inline Pixel pixel_mix(Pixel under, Pixel over, unsigned amount) {
    uint32_t even = (under & 0xff00ff) * (OPAQUE - amount) + (over & 0xff00ff) * amount + 0x800080;
    uint32_t odd = (under >> 8 & 0xff00ff) * (OPAQUE - amount) + (over >> 8 & 0xff00ff) * amount + 0x800080;
    return (even >> 8 & 0xff00ff) | (odd & 0xff00ff00);
}

/* The pixel must be inside the clip. */
static inline void canvas_blend(Canvas *canvas, int x, int y, Pixel pixel, unsigned amount) {
    size_t at = (size_t)y * canvas->width + x;
    if (!canvas->depth || canvas->z < canvas->depth[at])
        canvas->pixels[at] = pixel_mix(canvas->pixels[at], pixel, amount);
}

/* Likewise for the pixels from `left` up to `right`. */
void canvas_blend_span(Canvas *canvas, int left, int right, int y, Pixel pixel, unsigned amount);

/* Towards `other` by a share from 0 to 1, keeping the opacity. */
Color color_towards(Color color, Color other, double share);

/* Towards black at -1 and white at 1. */
Color color_shaded(Color color, double shade);
Color color_faded(Color color, double opacity);

/* From 0 to 255. */
static inline double color_brightness(Color color) {
    return 0.3 * (color >> 24) + 0.59 * (color >> 16 & 0xff) + 0.11 * (color >> 8 & 0xff);
}

/* White or nearly so: darker, it would be another colour, so on a light ground it needs a rim. */
static inline bool color_is_white(Color color) {
    return (color >> 24) > 215 && (color >> 16 & 0xff) > 215 && (color >> 8 & 0xff) > 195;
}

/* Darkened just enough to show on a light ground. */
Color color_on_light(Color color);
