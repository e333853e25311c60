#include "gfx/raster/image.h"

#include "base/memory.h"
#include "base/os/replace.h"
#include "gfx/raster/quads.h"

#include <math.h>
#include <png.h>
#include <string.h>

enum { TAPS = 3 };

/* The three source pixels that make one on the canvas. The weights add up to OPAQUE. */
typedef struct {
    int at[TAPS];
    uint16_t weights[TAPS];
} Taps;

static Taps taps_at(double place, int length, Filter filter) {
    place = clamp(place, 0, length - 1e-6);
    int middle = (int)place;
    double past = place - middle, before = 0, after = 0;
    if (filter == FILTER_LINEAR) {
        before = MAX(0.5 - past, 0);
        after = MAX(past - 0.5, 0);
    } else if (filter == FILTER_SMOOTH) {
        before = (1 - past) * (1 - past) / 2;
        after = past * past / 2;
    }
    uint16_t first = (uint16_t)(before * OPAQUE + 0.5), last = (uint16_t)(after * OPAQUE + 0.5);
    return (Taps){{MAX(middle - 1, 0), middle, MIN(middle + 1, length - 1)}, {first, OPAQUE - first - last, last}};
}

static void widen_row(Pixel *wide, const Pixel *source, const Taps *columns, int count) {
    for (int x = 0; x < count; x++) {
        uint64_t sum = 0x0080008000800080;
        for (int i = 0; i < TAPS; i++) {
            uint64_t pixel = source[columns[x].at[i]];
            sum += ((pixel | pixel << 24) & 0x00ff00ff00ff00ff) * columns[x].weights[i];
        }
        wide[x] = (Pixel)((sum >> 8 & 0xff00ff) | (sum >> 32 & 0xff00ff00));
    }
}

static Quad blend_rows(Pixel *const rows[TAPS], const uint16_t weights[TAPS], int x) {
    QuadLanes even = {0}, odd = {0};
    for (int i = 0; i < TAPS; i++) {
        even += quad_even(QUAD_AT(rows[i] + x)) * weights[i];
        odd += quad_odd(QUAD_AT(rows[i] + x)) * weights[i];
    }
    return quad_join(even + 0x80, odd + 0x80);
}

static void lay_row(Pixel *row, int count, Pixel *const rows[TAPS], const uint16_t weights[TAPS]) {
    int x = 0;
    for (; x + QUAD <= count; x += QUAD) QUAD_AT(row + x) = quad_over(QUAD_AT(row + x), blend_rows(rows, weights, x));
    Pixel rest[QUAD] = {0};
    memcpy(rest, row + x, (size_t)(count - x) * sizeof(Pixel));
    QUAD_AT(rest) = quad_over(QUAD_AT(rest), blend_rows(rows, weights, x));
    memcpy(row + x, rest, (size_t)(count - x) * sizeof(Pixel));
}

Status image_stretch(Canvas *canvas, Image image, Point min, Point max, Filter filter) {
    Area area = canvas_touched(canvas, round(min.x), round(min.y), round(max.x), round(max.y));
    int count = area.right - area.left;
    if (count == 0 || image.width == 0 || image.height == 0) return STATUS_OK;
    size_t pitch = (size_t)count + QUAD;
    Taps *columns = memory_new(pitch, sizeof *columns + TAPS * sizeof(Pixel));
    if (!columns) return FAIL_NO_MEMORY();
    for (int x = 0; x < count; x++)
        columns[x] = taps_at((area.left + x + 0.5 - min.x) / (max.x - min.x) * image.width, image.width, filter);

    /* Each source row is widened once, and kept while the canvas's rows need it. */
    Pixel *widened = (Pixel *)(columns + pitch), *rows[TAPS];
    int held[TAPS] = {-1, -1, -1};
    for (int y = area.top; y < area.bottom; y++) {
        Taps taps = taps_at((y + 0.5 - min.y) / (max.y - min.y) * image.height, image.height, filter);
        for (int i = 0; i < TAPS; i++) {
            int source = taps.at[i], slot = source % TAPS;
            rows[i] = widened + slot * pitch;
            if (held[slot] != source) widen_row(rows[i], image.pixels + (size_t)source * image.width, columns, count);
            held[slot] = source;
        }
        lay_row(canvas_row(canvas, y) + area.left, count, rows, taps.weights);
    }
    memory_free(columns);
    return STATUS_OK;
}

Status image_read_png(Canvas *canvas, const char *bytes, size_t size) {
    png_image png = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&png, bytes, size)) return FAIL(STATUS_ERROR, "%s", png.message);
    png.format = PNG_FORMAT_RGBA;
    Status status = canvas_resize(canvas, (int)png.width, (int)png.height);
    if (status == STATUS_OK && !png_image_finish_read(&png, NULL, canvas->pixels, 0, NULL))
        status = FAIL(STATUS_ERROR, "%s", png.message);
    png_image_free(&png);
    for (size_t i = 0; status == STATUS_OK && i < (size_t)png.width * png.height; i++) {
        const uint8_t *rgba = (const uint8_t *)&canvas->pixels[i];
        canvas->pixels[i] = pixel_mix(0, 0xff000000 | rgba[0] << 16 | rgba[1] << 8 | rgba[2], opacity_of(rgba[3]));
    }
    return status;
}

static Status write_png(FILE *file, void *context) {
    const Canvas *canvas = context;
    size_t count = (size_t)canvas->width * canvas->height;
    uint8_t *rgb = memory_new(count, 3);
    if (!rgb) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        for (int channel = 0; channel < 3; channel++)
            rgb[i * 3 + channel] = (uint8_t)(canvas->pixels[i] >> (16 - 8 * channel));
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)canvas->width,
                     .height = (png_uint_32)canvas->height,
                     .format = PNG_FORMAT_RGB};
    bool written = png_image_write_to_stdio(&png, file, 0, rgb, 0, NULL);
    memory_free(rgb);
    return written || ferror(file) ? STATUS_OK : FAIL(STATUS_ERROR, "cannot make the picture: %s", png.message);
}

Status image_write_png(const Canvas *canvas, const char *path) {
    return replace_file_with(path, write_png, (void *)canvas);
}
