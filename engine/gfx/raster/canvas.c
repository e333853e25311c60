#include "gfx/raster/canvas.h"

#include "base/memory.h"
#include "gfx/raster/quads.h"

#include <math.h>

Status canvas_resize(Canvas *canvas, int width, int height) {
    if (width < 1 || height < 1 || width > CANVAS_MAX_SIDE || height > CANVAS_MAX_SIDE)
        return FAIL(STATUS_USAGE, "a picture's sides must be from 1 to %d pixels, not %d by %d", CANVAS_MAX_SIDE, width,
                    height);
    if (width != canvas->width || height != canvas->height) {
        Canvas sized = {.pixels = memory_new((size_t)width * height, sizeof(Pixel)),
                        .width = width,
                        .height = height,
                        .coverage = memory_new((size_t)width + 2, sizeof(float))};
        if (!sized.pixels || !sized.coverage) {
            canvas_free(&sized);
            return FAIL_NO_MEMORY();
        }
        canvas_free(canvas);
        *canvas = sized;
    }
    canvas->clip = canvas_area(canvas);
    return STATUS_OK;
}

void canvas_free(Canvas *canvas) {
    memory_free(canvas->pixels);
    memory_free(canvas->coverage);
    *canvas = (Canvas){0};
}

Area canvas_area(const Canvas *canvas) { return (Area){0, 0, canvas->width, canvas->height}; }

static void fill_span(Pixel *row, int x, int right, Pixel pixel) {
    for (; x + QUAD <= right; x += QUAD) QUAD_AT(row + x) = quad_all(pixel);
    for (; x < right; x++) row[x] = pixel;
}

void canvas_fill(Canvas *canvas, Area area, Pixel pixel) {
    for (int y = area.top; y < area.bottom; y++) fill_span(canvas_row(canvas, y), area.left, area.right, pixel);
}

Area canvas_touched(const Canvas *canvas, double left, double top, double right, double bottom) {
    Area clip = canvas->clip, area;
    area.left = (int)clamp(left, clip.left, clip.right);
    area.top = (int)clamp(top, clip.top, clip.bottom);
    area.right = (int)clamp(right + 0.999, area.left, clip.right);
    area.bottom = (int)clamp(bottom + 0.999, area.top, clip.bottom);
    return area;
}

void canvas_blend_span(Canvas *canvas, int left, int right, int y, Pixel pixel, unsigned amount) {
    Pixel *row = canvas_row(canvas, y);
    int x = left;
    if (!canvas->depth && amount == OPAQUE) {
        fill_span(row, left, right, pixel);
        return;
    }
    if (!canvas->depth) {
        QuadLanes even = quad_even(quad_all(pixel)) * (uint16_t)amount + 0x80;
        QuadLanes odd = quad_odd(quad_all(pixel)) * (uint16_t)amount + 0x80;
        uint16_t kept = (uint16_t)(OPAQUE - amount);
        for (; x + QUAD <= right; x += QUAD) {
            Quad under = QUAD_AT(row + x);
            QUAD_AT(row + x) = quad_join(quad_even(under) * kept + even, quad_odd(under) * kept + odd);
        }
    }
    for (; x < right; x++) canvas_blend(canvas, x, y, pixel, amount);
}

Color color_towards(Color color, Color other, double share) {
    return (pixel_mix(color, other, (unsigned)(clamp(share, 0, 1) * OPAQUE)) & 0xffffff00) | (color & 0xff);
}

Color color_shaded(Color color, double shade) { return color_towards(color, shade > 0 ? 0xffffffff : 0, fabs(shade)); }

Color color_faded(Color color, double opacity) {
    return (color & 0xffffff00) | (unsigned)((color & 0xff) * clamp(opacity, 0, 1));
}

Color color_on_light(Color color) {
    const double palest = 160, brightness = color_brightness(color);
    return brightness > palest ? color_shaded(color, palest / brightness - 1) : color;
}
