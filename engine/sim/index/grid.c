#include "sim/index/grid.h"

#include "sim/index/bucket_sort.h"

#include <assert.h>
#include <float.h>
#include <string.h>

enum {
    GRAIN = 4096,
    BOUNDS_PIECES = 64,
    BUCKETS_PER_POINT = 4,
    SLICES = 4, /* a run along x costs the same however many cells it has, so those are thinner */
    SHORT_BUCKET = 24,
    CROWDED = 24,
    MAX_REFINEMENTS = 6,
};

typedef struct {
    Grid *grid;
    const Points *points;
} Building;

typedef struct {
    const Points *points;
    int dims;
    size_t grain;
    Bounds pieces[BOUNDS_PIECES];
} Bounding;

static void bound_piece(void *context, size_t begin, size_t end, int worker) {
    Bounding *job = context;
    Bounds *piece = &job->pieces[begin / job->grain];
    for (int a = 0; a < job->dims; a++) WIDEST_CALL(grid_range)(job->points->axis[a] + begin, end - begin, a, piece);
}

static Bounds bounding_box(const Points *points, int dims, Pool *pool) {
    Bounding job = {points, dims, MAX(points->count / BOUNDS_PIECES + 1, (size_t)GRAIN)};
    pool_run(pool, points->count, job.grain, bound_piece, &job);
    Bounds box = job.pieces[0];
    for (size_t i = 1; i * job.grain < points->count; i++) box = bounds_union(box, job.pieces[i]);
    return box;
}

static double table_size(const Grid *grid) {
    return (double)grid->axes[0].size * grid->axes[1].size * grid->axes[2].size;
}

static void cover(Grid *grid, Bounds box, int slices) {
    for (int a = 0; a < 3; a++)
        grid->axes[a] =
            grid_axis(&grid->space, a, (a == 0 ? slices : 1) / grid->cell, box.low.axis[a], box.high.axis[a]);
}

static void fold_longest_axis(Grid *grid) {
    GridAxis *longest = grid->axes;
    for (int a = 1; a < 3; a++)
        if (grid->axes[a].size >= longest->size) longest = &grid->axes[a];
    int32_t size = 1;
    while (size * 2 < longest->size) size *= 2;
    longest->size = size;
    longest->fold = size - 1;
}

static void lay_out(Grid *grid, const Points *points, Pool *pool) {
    double budget = (double)MIN(points->count * BUCKETS_PER_POINT + 64, GRID_MAX_CELLS);
    cover(grid, (Bounds){.high = grid->space.size}, SLICES);
    if (table_size(grid) <= budget) return;
    Bounds box = bounding_box(points, grid->space.dims, pool);
    for (int slices = SLICES; slices >= 1 && table_size(grid) > budget; slices /= 2) cover(grid, box, slices);
    while (table_size(grid) > budget) fold_longest_axis(grid);
}

static void find_buckets(void *context, size_t begin, size_t end, int worker) {
    const Building *job = context;
    WIDEST_CALL(grid_find_buckets)(job->grid->axes, job->points, begin, end, job->grid->buckets.items);
}

static Status sort_points(Grid *grid, const Points *points, Pool *pool) {
    lay_out(grid, points, pool);
    size_t buckets = (size_t)table_size(grid);
    assert(buckets >= 1 && buckets <= points->count * BUCKETS_PER_POINT + 64);
    TRY(ARRAY_RESERVE(grid->starts, buckets + 1));
    grid->starts.count = buckets + 1;
    pool_run(pool, points->count, GRAIN, find_buckets, &(Building){grid, points});
    bucket_sort(&(BucketSort){grid->buckets.items, points->count, buckets, grid->starts.items, grid->order.items},
                pool);
    return STATUS_OK;
}

double grid_crowding(const Grid *grid) {
    const uint32_t *starts = grid->starts.items;
    uint64_t pairs = 0;
    for (size_t i = 1; i < grid->starts.count; i++)
        pairs += (uint64_t)(starts[i] - starts[i - 1]) * (starts[i] - starts[i - 1]);
    return (double)pairs / (double)MAX(grid->count, 1);
}

/* Starts from an even spread over the bounding box, and shrinks the cell while the points turn out to be clumped. */
static Status sort_with_fitting_cell(Grid *grid, const Points *points, Pool *pool) {
    int dims = grid->space.dims;
    Bounds box = bounding_box(points, dims, pool);
    Vec extent = vec_sub(box.high, box.low);
    grid->cell = MAX(MAX(extent.x, extent.y), MAX(extent.z, DBL_MIN));
    for (size_t cells = 1; cells * SLICES * 2 < points->count; cells <<= dims) grid->cell /= 2;
    TRY(sort_points(grid, points, pool));
    for (int i = 0; i < MAX_REFINEMENTS && grid_crowding(grid) > CROWDED; i++) {
        for (size_t excess = (size_t)grid_crowding(grid); excess > CROWDED / 4; excess >>= dims) grid->cell /= 2;
        TRY(sort_points(grid, points, pool));
    }
    return STATUS_OK;
}

/* Shell's sort: plain insertion for the usual handful, and no disaster when every point is in one bucket. */
void rows_sort_by_id(uint32_t *order, size_t count, const double *ids) {
    size_t gap = 1;
    while (gap * SHORT_BUCKET < count) gap = gap * 3 + 1;
    for (; gap; gap /= 3)
        for (size_t i = gap; i < count; i++) {
            uint32_t moving = order[i];
            size_t at = i;
            for (; at >= gap && ids[order[at - gap]] > ids[moving]; at -= gap) order[at] = order[at - gap];
            order[at] = moving;
        }
}

/* The first row, from `row` on, that begins a bucket. */
static uint32_t bucket_boundary(const Grid *grid, size_t row) {
    const uint32_t *starts = grid->starts.items;
    for (size_t count = grid->starts.count; count > 1; count -= count / 2)
        if (starts[count / 2 - 1] < row) starts += count / 2;
    return *starts;
}

/* Most buckets are in order already, from the step before. */
static void finish_rows(void *context, size_t first_row, size_t end_row, int worker) {
    const Building *job = context;
    const uint32_t *starts = job->grid->starts.items, *buckets = job->grid->buckets.items;
    const double *ids = job->points->ids;
    uint32_t *order = job->grid->order.items;
    uint32_t begin = bucket_boundary(job->grid, first_row), end = bucket_boundary(job->grid, end_row);
    for (uint32_t row = begin + 1; row < end; row++) {
        uint32_t before = order[row - 1], here = order[row], bucket = buckets[here];
        if ((buckets[before] == bucket) & (ids[before] > ids[here])) {
            rows_sort_by_id(order + starts[bucket], starts[bucket + 1] - starts[bucket], ids);
            row = starts[bucket + 1];
        }
    }
    for (int a = 0; a < job->grid->space.dims; a++) {
        float *coarse = job->grid->coarse[a].items;
        const double *exact = job->points->axis[a];
        for (uint32_t row = begin; row < end; row++) coarse[row] = (float)exact[order[row]];
    }
}

Status coarse_fit(Coarse *coarse, size_t count) {
    TRY(ARRAY_RESERVE(*coarse, count + (size_t)2 * WIDE_PADDING));
    memset(coarse->items + count, 0, sizeof(float) * 2 * WIDE_PADDING);
    return STATUS_OK;
}

Status grid_build(Grid *grid, const Space *space, const Points *points, double cell, Pool *pool) {
    assert(cell >= 0 && points->count < NO_ROW);
    grid->space = *space;
    grid->cell = cell;
    grid->count = points->count;
    grid->slack = (float)MAX(MAX(space->size.x, space->size.y), space->size.z) * 4 * FLT_EPSILON;
    TRY(ARRAY_RESERVE(grid->buckets, points->count));
    TRY(ARRAY_RESERVE(grid->order, points->count));
    for (int a = 0; a < space->dims; a++) TRY(coarse_fit(&grid->coarse[a], points->count));
    TRY(cell > 0 ? sort_points(grid, points, pool) : sort_with_fitting_cell(grid, points, pool));
    pool_run(pool, points->count, GRAIN, finish_rows, &(Building){grid, points});
    return STATUS_OK;
}

void grid_free(Grid *grid) {
    ARRAY_FREE(grid->starts);
    ARRAY_FREE(grid->buckets);
    ARRAY_FREE(grid->order);
    for (int a = 0; a < 3; a++) ARRAY_FREE(grid->coarse[a]);
}
