/* Tells whether a new agent would overlap one of a species, whatever the mixture of sizes.
 *
 * It is a hash of cells in levels, each with cells four times as wide as the last, and a row is listed in the first
 * whose cells it fits. A row that moves or grows is listed again, and what it leaves behind only costs a test. */
#pragma once
#include "sim/index/grid.h"

enum { FOOTPRINT_LEVELS = 16 };

typedef struct {
    int32_t cells[3];
    double side;
    double widest; /* of its rows' radii, or -1 if it has none */
} FootprintLevel;

typedef struct {
    uint32_t row, next;
} Footprint;

typedef struct {
    bool ready; /* every row is listed as it is now */
    Space space;
    FootprintLevel levels[FOOTPRINT_LEVELS];
    Rows heads;
    ARRAY(Footprint) entries;
} Footprints;

void footprints_free(Footprints *footprints);

/* Empties it and makes it ready for this many rows, which are spread from `origin` to the world's far corner. */
Status footprints_begin(Footprints *footprints, const Space *space, Vec origin, size_t rows);

/* Does nothing unless it is ready, and ends that when it is full. */
void footprints_add(Footprints *footprints, uint32_t row, Vec pos, double radius);

/* Whether `test` holds for any of the rows that a ball might overlap. */
typedef bool FootprintTest(const void *context, uint32_t row);
bool footprints_any(const Footprints *footprints, Vec pos, double radius, FootprintTest *test, const void *context);
