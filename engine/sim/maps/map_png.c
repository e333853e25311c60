/* Pictures: a pixel is a cell, and is wall if it is darker than mid-grey when laid on white paper. */
#include "sim/maps/map.h"

#include <png.h>

enum { RGBA = 4 };

/* By the weights of ITU-R BT.601, in whole numbers: libpng's own grey goes through pow, which is not portable. */
static bool is_dark(const uint8_t pixel[RGBA]) {
    int light = 299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2], paper = 255 * 1000;
    return light * pixel[3] + paper * (255 - pixel[3]) < paper * 255 / 2;
}

static Status broken(const char *name, const png_image *image) {
    return FAIL(STATUS_ERROR, "%s: this PNG picture is damaged or cut short (%s).", name, image->message);
}

static Status read_pixels(Map *map, const char *name, png_image *image) {
    size_t width = image->width, height = image->height;
    if ((double)width * (double)height > MAP_MAX_CELLS)
        return FAIL(STATUS_ERROR, "%s: %zu by %zu is too large. A map may have %d pixels.", name, width, height,
                    MAP_MAX_CELLS);
    uint8_t *pixels = memory_new(width * height, RGBA);
    if (!pixels) return FAIL_NO_MEMORY();
    image->format = PNG_FORMAT_RGBA;
    image->flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    Status status = png_image_finish_read(image, NULL, pixels, 0, NULL) ? STATUS_OK : broken(name, image);
    if (status == STATUS_OK) {
        for (size_t i = 0; i < width * height; i++) pixels[i] = is_dark(pixels + i * RGBA);
        status = map_from_cells(map, name, pixels, width, height);
    }
    memory_free(pixels);
    return status;
}

Status map_read_png(Map *map, const char *name, const char *bytes, size_t size) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    Status status =
        png_image_begin_read_from_memory(&image, bytes, size) ? read_pixels(map, name, &image) : broken(name, &image);
    png_image_free(&image);
    return status;
}
