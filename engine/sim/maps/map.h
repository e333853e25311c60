/* Floor plans from files: MovingAI grids, WKT polygons, and PNG pictures in which dark is wall.
 * Reading only takes a file apart; map_place then makes ordinary obstacles of it. Messages start with `name`. */
#pragma once
#include "sim/world.h"

typedef struct {
    size_t end; /* one past its last point, which does not repeat the first */
    int line;
    bool is_outline; /* the floor is inside it; otherwise it is a hole in the latest outline */
} Ring;

/* All zeros is an empty one. */
typedef struct {
    Bounds bounds;
    bool is_grid;
    ARRAY(Bounds) boxes; /* a grid's walls */
    ARRAY(Vec) points;
    ARRAY(Ring) rings;
} Map;

enum { MAP_MAX_CELLS = 4096 * 4096, MAP_MAX_BOXES = 500000, MAP_MAX_POINTS = 100000 };

/* Tells the format from the bytes. The caller frees the map, even after a failure. */
Status map_read(Map *map, const char *name, const char *bytes, size_t size);
void map_release(Map *map);

/* Gives a blank world the map's size and walls, with every length multiplied by `scale`. The world begins at 0, so an
 * axis with negative coordinates is shifted. */
Status map_place(const Map *map, const char *name, double scale, World *world);

/* The readers. Text is decoded, and ends in a zero byte. */
Status map_read_movingai(Map *map, const char *name, const char *text);
Status map_read_wkt(Map *map, const char *name, const char *text);
Status map_read_png(Map *map, const char *name, const char *bytes, size_t size);

/* Makes the map a grid whose walls are the cells that are not 0, merged into few boxes. Clears those cells. */
Status map_from_cells(Map *map, const char *name, uint8_t *cells, size_t width, size_t height);
