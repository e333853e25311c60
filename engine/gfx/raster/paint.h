/* Antialiased figures, in pixels. The pixel at (x, y) spans x to x + 1. Any numbers are safe: all is clipped. */
#pragma once
#include "gfx/raster/canvas.h"

/* Its sides are rounded to whole pixels, so that they are crisp. */
void paint_box(Canvas *canvas, Point min, Point max, double corner, Color color);

/* With round ends. One thinner than a pixel is drawn fainter instead. */
void paint_line(Canvas *canvas, Point from, Point to, double width, Color color);
void paint_arrow(Canvas *canvas, Point from, Point to, double width, Color color);

void paint_disc(Canvas *canvas, Point center, double radius, Color color);
void paint_ring(Canvas *canvas, Point center, double radius, double width, Color color);

/* It may be concave, and wound either way. */
void paint_polygon(Canvas *canvas, const Point *points, size_t count, Color color);

/* A plane in 3D: one over its depth at (x, y) is start + x * per_x + y * per_y. */
typedef struct {
    double start, per_x, per_y;
    float *depths; /* one for each pixel of the canvas */
} Slope;

/* Paints only where the plane is nearest, and records its depth there. */
void paint_polygon_in_depth(Canvas *canvas, const Point *points, size_t count, Color color, const Slope *slope);

/* The outline of an ellipsoid whose three half-axes appear as `axes`. With gloss it is lit from the upper left. */
void paint_ball(Canvas *canvas, Point center, const Point axes[3], double gloss, Color color);
