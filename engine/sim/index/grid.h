/* The spatial index that rules search: points sorted by cell, so that a line of cells is one run of rows.
 *
 * Its table never has more than a few buckets for each point. Where the world has more cells than that, the table
 * covers only the points' bounding box, and then folds: distant cells share a bucket, and distance tells them apart.
 * The order of rows is by bucket and then by id, so it depends on the positions and the cell size alone. */
#pragma once
#include "base/memory.h"
#include "base/os/pool.h"
#include "base/simd.h"
#include "sim/space.h"

typedef ARRAY(uint32_t) Rows;

void rows_sort_by_id(uint32_t *order, size_t count, const double *ids);

/* Coordinates rounded to floats, for the first filter. */
typedef ARRAY(float) Coarse;

/* Makes room for `count`, and clears the padding that a filter reads beyond them. */
Status coarse_fit(Coarse *coarse, size_t count);

enum { GRID_MAX_CELLS = 1 << 30 };

typedef struct {
    double per_length; /* cells in a unit of length */
    int32_t first;     /* the first cell that the table covers */
    int32_t span;      /* how many it covers */
    int32_t size;      /* in how many buckets */
    int32_t fold;      /* a mask from cell to bucket */
} GridAxis;

typedef struct {
    Space space;
    double cell;
    GridAxis axes[3];
    size_t count;
    Rows starts;      /* of each bucket, and the end of the last */
    Rows buckets;     /* of each point, in the order given */
    Rows order;       /* which point each row holds */
    Coarse coarse[3]; /* each row's position */
    float slack;      /* bounds the error of a distance between those */
} Grid;

typedef struct {
    const double *axis[3];
    const double *ids;
    size_t count;
} Points;

static inline Vec points_at(const Points *points, int dims, size_t i) {
    return vec(points->axis[0][i], points->axis[1][i], dims == 3 ? points->axis[2][i] : 0);
}

/* Sorts the points into grid->order. A cell of 0 picks one that holds a few points. */
Status grid_build(Grid *grid, const Space *space, const Points *points, double cell, Pool *pool);
void grid_free(Grid *grid);

/* How many points share a bucket, as the average point sees it. */
double grid_crowding(const Grid *grid);

static inline int32_t grid_cell_along(const GridAxis *axis, double x) {
    return (int32_t)(x * axis->per_length) - axis->first;
}

/* The cells from coordinate `low` to `high`, unfolded. */
static inline GridAxis grid_axis(const Space *space, int a, double per_length, double low, double high) {
    GridAxis axis = {a < space->dims ? MIN(per_length, GRID_MAX_CELLS / space->size.axis[a]) : 0, .fold = -1};
    axis.first = grid_cell_along(&axis, low);
    axis.size = axis.span = grid_cell_along(&axis, high) + 1;
    return axis;
}

/* Sets buckets[i] for each point i from `begin` up to `end`. */
WIDEST_DECLARE(void, grid_find_buckets, const GridAxis axes[3], const Points *points, size_t begin, size_t end,
               uint32_t *buckets);

/* Sets axis a of `bounds` to the least and the greatest of the coordinates, of which there is at least one. */
WIDEST_DECLARE(void, grid_range, const double *coordinates, size_t count, int a, Bounds *bounds);

enum { PROBE_LANES = 64 };
#define NO_ROW UINT32_MAX

/* A row, kept in the bits of a double. */
typedef int64_t LaneRow __attribute__((may_alias));

/* Up to 64 searches, one for each bit of `lanes`. Centres lie in the world, and radii are at least 0. */
typedef struct {
    uint64_t lanes;
    const double *center[3], *radius;
    const LaneRow *skip; /* a row to leave out, or NO_ROW */
} Probes;

typedef struct {
    Rows rows;
    uint32_t begin[PROBE_LANES], count[PROBE_LANES];
    bool crosses_edge; /* if not, plain differences are the shortest offsets */
    uint64_t tested;   /* grows by the number of rows whose distance was taken */
} Candidates;

/* Appends, for each probe and in rising order, every row within its radius and perhaps a few just beyond. */
WIDEST_DECLARE(Status, grid_collect, const Grid *grid, const Probes *probes, Candidates *found);

/* Room for a single search. */
typedef struct {
    double center[3][WIDE_PADDING], radius[WIDE_PADDING];
    LaneRow skip;
} OneProbe;

static inline Probes one_probe(OneProbe *room, Vec center, double radius, uint32_t skip) {
    *room = (OneProbe){{{center.x}, {center.y}, {center.z}}, {radius}, skip};
    return (Probes){1, {room->center[0], room->center[1], room->center[2]}, room->radius, &room->skip};
}
