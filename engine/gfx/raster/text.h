/* UTF-8 text in the built-in fonts. Bytes that are not UTF-8 show as a replacement character.
 * Glyphs are rendered once, oversized, and kept at several offsets within a pixel, so that spacing is even. */
#pragma once
#include "gfx/raster/canvas.h"

typedef enum { FACE_REGULAR, FACE_BOLD, FACE_MONO, FACE_COUNT } Face;

typedef struct {
    Face face;
    double size; /* of an em, in pixels */
} Font;

typedef struct Typesetter Typesetter;

Status typesetter_create(Typesetter **typesetter);
void typesetter_destroy(Typesetter *typesetter);

double text_width(Typesetter *typesetter, Font font, const char *text, size_t size);

/* Starts at `at.x`, with the middle of the capitals at `at.y`. Returns where it ends. */
double text_paint(Typesetter *typesetter, Canvas *canvas, Font font, Point at, const char *text, size_t size,
                  Color color);
