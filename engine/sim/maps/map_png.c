/* Pictures: a pixel is a cell, and is wall if it is darker than the threshold when laid on white paper. The stored
 * values count, whatever gamma or colour profile the file names. */
#include "sim/maps/map.h"

#include <png.h>
#include <string.h>

#define MID_GREY 0.5

enum { RGBA = 4, WHITE = 255, PAPER = WHITE * 1000, VISIBLY_DARKER = 32 };

typedef struct {
    const char *name, *rest;
    size_t left, width, height;
    uint8_t *pixels;
} Picture;

static void take_bytes(png_structp png, png_bytep into, size_t size) {
    Picture *picture = png_get_io_ptr(png);
    if (size > picture->left) png_error(png, "it ends too soon");
    memcpy(into, picture->rest, size);
    picture->rest += size;
    picture->left -= size;
}

static void on_error(png_structp png, png_const_charp cause) {
    const Picture *picture = png_get_error_ptr(png);
    status_set_message("%s: this PNG picture is damaged or cut short (%s).", picture->name, cause);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp cause) {}

static Status decode(Picture *picture, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) return STATUS_ERROR;
    png_set_read_fn(png, picture, take_bytes);
    png_set_benign_errors(png, true);
    png_read_info(png, info);
    picture->width = png_get_image_width(png, info);
    picture->height = png_get_image_height(png, info);
    if ((double)picture->width * (double)picture->height > MAP_MAX_CELLS)
        return FAIL(STATUS_ERROR, "%s: %zu by %zu is too large. A map may have %d pixels.", picture->name,
                    picture->width, picture->height, MAP_MAX_CELLS);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, WHITE, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    picture->pixels = memory_new(picture->width * picture->height, RGBA);
    if (!picture->pixels) return FAIL_NO_MEMORY();
    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < picture->height; y++)
            png_read_row(png, picture->pixels + y * picture->width * RGBA, NULL);
    return STATUS_OK;
}

/* From 0 to PAPER * WHITE, by the weights of ITU-R BT.601: libpng's own grey goes through pow, which is not portable.
 */
static int lightness_of(const uint8_t pixel[RGBA]) {
    return (299 * pixel[0] + 587 * pixel[1] + 114 * pixel[2]) * pixel[3] + PAPER * (WHITE - pixel[3]);
}

static int commonest(const size_t *counts, int levels) {
    int most = 0;
    for (int level = 1; level < levels; level++)
        if (counts[level] > counts[most]) most = level;
    return most;
}

/* The floor's commonest shade is the paper. What is visibly darker than that was drawn on it. */
static void note_faint_lines(Map *map, const char *name, const size_t floor_shades[WHITE + 1], size_t walls) {
    int paper = commonest(floor_shades, WHITE + 1), drawn = paper - VISIBLY_DARKER;
    size_t faint = 0;
    for (int level = 0; level < drawn; level++) faint += floor_shades[level];
    if (faint <= walls) return;
    map_note(map,
             "most of the lines in %s are too light to be walls: %zu pixels are wall, and %zu grey ones were left "
             "out. To make those walls too, give the map threshold = %.2f.",
             name, walls, faint, (commonest(floor_shades, drawn) + paper) / 2.0 / WHITE);
}

static Status find_walls(Map *map, const Picture *picture, double threshold) {
    size_t floor_shades[WHITE + 1] = {0}, walls = 0;
    double limit = (threshold > 0 ? threshold : MID_GREY) * PAPER * WHITE;
    for (size_t i = 0; i < picture->width * picture->height; i++) {
        int lightness = lightness_of(picture->pixels + i * RGBA);
        picture->pixels[i] = lightness < limit;
        if (picture->pixels[i])
            walls++;
        else
            floor_shades[lightness / PAPER]++;
    }
    if (threshold == 0) note_faint_lines(map, picture->name, floor_shades, walls);
    return map_from_cells(map, picture->name, picture->pixels, picture->width, picture->height);
}

Status map_read_png(Map *map, const char *name, const char *bytes, size_t size, double threshold) {
    Picture picture = {name, bytes, size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &picture, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    Status status = info ? decode(&picture, png, info) : FAIL_NO_MEMORY();
    png_destroy_read_struct(&png, &info, NULL);
    if (status == STATUS_OK) status = find_walls(map, &picture, threshold);
    memory_free(picture.pixels);
    return status;
}
