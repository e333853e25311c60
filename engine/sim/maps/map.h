/* Floor plans from files: MovingAI grids, polygons in WKT or GeoJSON, and PNG pictures in which dark is wall.
 * Reading only takes a file apart; map_place then makes ordinary obstacles of it. Messages start with `name`. */
#pragma once
#include "sim/world.h"

typedef enum { CHOICE_UNSAID, CHOICE_NO, CHOICE_YES } Choice;

typedef struct {
    double scale;
    double threshold; /* the lightness below which a pixel is wall, from 0 to 1; or 0 if none was given */
    Choice degrees, north_up;
} MapOptions;

typedef struct {
    size_t end;      /* one past its last point, which does not repeat the first */
    int source;      /* the line of the file, or the number of the GeoJSON feature */
    bool is_outline; /* the floor is inside it; otherwise it is a hole */
    size_t within;   /* a hole's outline, or the hole that an outline lies in; or NO_RING */
} Ring;

#define NO_RING SIZE_MAX

/* All zeros is an empty one. */
typedef struct {
    Bounds bounds;
    bool is_grid, is_geojson;
    ARRAY(Bounds) boxes; /* a grid's walls */
    ARRAY(Vec) points;
    ARRAY(Ring) rings;
    char note[MESSAGE_SIZE / 2]; /* what the user should be told, if anything */
    Vec shift, stretch;          /* once placed: a point of the file is at (point + shift) * stretch in the world */
} Map;

enum { MAP_MAX_CELLS = 4096 * 4096, MAP_MAX_BOXES = 500000, MAP_MAX_POINTS = 100000 };

/* Tells the format from the bytes. The caller frees the map, even after a failure. */
Status map_read(Map *map, const char *name, const char *bytes, size_t size, const MapOptions *options);
void map_release(Map *map);

/* Gives a blank world the map's size and walls. The world begins at 0, so an axis with negative coordinates is
 * shifted. */
Status map_place(Map *map, const char *name, const MapOptions *options, World *world);

/* The readers. Text is decoded, and ends in a zero byte. */
Status map_read_movingai(Map *map, const char *name, const char *text);
Status map_read_wkt(Map *map, const char *name, const char *text);
Status map_read_geojson(Map *map, const char *name, const char *text);
Status map_read_png(Map *map, const char *name, const char *bytes, size_t size, double threshold);
bool map_has_wkt(const char *text);

/* Makes the map a grid whose walls are the cells that are not 0, merged into few boxes. Clears those cells. */
Status map_from_cells(Map *map, const char *name, uint8_t *cells, size_t width, size_t height);

/* For readers of polygons: a ring's points, with the first again as the last, and then its end. These give only the
 * cause of a failure, and map_fault then adds the place. */
Status map_add_point(Map *map, Vec point);
Status map_end_ring(Map *map, int source, bool is_outline);
Status map_fault(const Map *map, const char *name, int source, Status status);

/* Adds a sentence to the map's note. */
void map_note(Map *map, const char *format, ...) PRINTF_LIKE(2, 3);

static inline size_t map_ring_begin(const Map *map, size_t ring) { return ring ? map->rings.items[ring - 1].end : 0; }

/* Where polygons overlap or share sides, replaces the rings by those of their union. Then finds the hole that each
 * outline lies in. */
Status map_unite(Map *map);
