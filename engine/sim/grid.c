#include "sim/grid.h"

#include <float.h>
#include <string.h>

enum {
    GRAIN = 4096,
    BUCKETS_PER_POINT = 4,
    SLICES = 4, /* a run along x costs the same however many cells it has, so those are thinner */
    MOST_CELLS = 1 << 30,
    SHORT_BUCKET = 24,
    CROWDED = 24,
    MOST_REFINEMENTS = 6,
};

typedef struct {
    Vec low, high;
} Box;

typedef struct {
    Grid *grid;
    const Points *points;
} Building;

static Box bounding_box(const Points *points, int dims) {
    Box box = {0};
    for (int a = 0; a < dims && points->count; a++) {
        double low = INFINITY, high = 0;
        for (size_t i = 0; i < points->count; i++) {
            low = MIN(low, points->axis[a][i]);
            high = MAX(high, points->axis[a][i]);
        }
        box.low.axis[a] = low;
        box.high.axis[a] = high;
    }
    return box;
}

static double table_size(const Grid *grid) {
    return (double)grid->axes[0].size * grid->axes[1].size * grid->axes[2].size;
}

static void cover(Grid *grid, Box box, int slices) {
    for (int a = 0; a < 3; a++) {
        GridAxis *axis = &grid->axes[a];
        double per_length = (a == 0 ? slices : 1) / grid->cell, size = grid->space.size.axis[a];
        *axis = (GridAxis){.per_length = a < grid->space.dims ? MIN(per_length, MOST_CELLS / size) : 0, .fold = -1};
        axis->first = grid_cell_along(axis, box.low.axis[a]);
        axis->size = axis->span = grid_cell_along(axis, box.high.axis[a]) + 1;
    }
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

static void lay_out(Grid *grid, const Points *points) {
    double budget = (double)MIN(points->count * BUCKETS_PER_POINT + 64, MOST_CELLS);
    cover(grid, (Box){.high = grid->space.size}, SLICES);
    if (table_size(grid) <= budget) return;
    Box box = bounding_box(points, grid->space.dims);
    for (int slices = SLICES; slices >= 1 && table_size(grid) > budget; slices /= 2) cover(grid, box, slices);
    while (table_size(grid) > budget) fold_longest_axis(grid);
}

static void find_buckets(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Building *job = context;
    const GridAxis x = job->grid->axes[0], y = job->grid->axes[1], z = job->grid->axes[2];
    const double *xs = job->points->axis[0], *ys = job->points->axis[1], *zs = job->points->axis[2];
    uint32_t *buckets = job->grid->buckets.items;
    for (size_t i = begin; i < end; i++) {
        int32_t line = grid_cell_along(&y, ys[i]) & y.fold;
        if (z.size > 1) line += (grid_cell_along(&z, zs[i]) & z.fold) * y.size;
        buckets[i] = (uint32_t)(line * x.size + (grid_cell_along(&x, xs[i]) & x.fold));
    }
}

/* Leaves the size of bucket b in starts[b + 2]. */
static Status count_points(Grid *grid, const Points *points, Pool *pool) {
    lay_out(grid, points);
    grid->starts.count = (size_t)table_size(grid) + 2;
    TRY(ARRAY_RESERVE(grid->starts, grid->starts.count));
    pool_run(pool, points->count, GRAIN, find_buckets, &(Building){grid, points});
    uint32_t *sizes = memset(grid->starts.items, 0, grid->starts.count * sizeof *sizes);
    for (size_t i = 0; i < points->count; i++) sizes[grid->buckets.items[i] + 2]++;
    return STATUS_OK;
}

/* How many points share a bucket, as the average point sees it. */
static double crowding(const Grid *grid) {
    double pairs = 0;
    for (size_t i = 0; i < grid->starts.count; i++) pairs += (double)grid->starts.items[i] * grid->starts.items[i];
    return pairs / (double)MAX(grid->count, 1);
}

/* Starts from an even spread over the bounding box, and shrinks the cell while the points turn out to be clumped. */
static Status count_with_fitting_cell(Grid *grid, const Points *points, Pool *pool) {
    int dims = grid->space.dims;
    Box box = bounding_box(points, dims);
    Vec extent = vec_sub(box.high, box.low);
    grid->cell = MAX(MAX(extent.x, extent.y), MAX(extent.z, DBL_MIN));
    for (size_t cells = 1; cells * SLICES * 2 < points->count; cells <<= dims) grid->cell /= 2;
    TRY(count_points(grid, points, pool));
    for (int i = 0; i < MOST_REFINEMENTS && crowding(grid) > CROWDED; i++) {
        for (size_t excess = (size_t)crowding(grid); excess > CROWDED / 4; excess >>= dims) grid->cell /= 2;
        TRY(count_points(grid, points, pool));
    }
    return STATUS_OK;
}

static void place_points(Grid *grid) {
    uint32_t *starts = grid->starts.items, *order = grid->order.items, total = 0;
    const uint32_t *buckets = grid->buckets.items;
    for (size_t b = 0; b < grid->starts.count; b++) starts[b] = total += starts[b];
    for (size_t i = 0; i < grid->count; i++) order[starts[buckets[i] + 1]++] = (uint32_t)i;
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

/* Most buckets are in order already, from the step before. */
static void finish_buckets(void *context, size_t first_bucket, size_t end_bucket, int worker) {
    (void)worker;
    const Building *job = context;
    const uint32_t *starts = job->grid->starts.items, *buckets = job->grid->buckets.items;
    const double *ids = job->points->ids;
    uint32_t *order = job->grid->order.items, begin = starts[first_bucket], end = starts[end_bucket];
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

Status grid_build(Grid *grid, const Space *space, const Points *points, double cell, Pool *pool) {
    grid->space = *space;
    grid->cell = cell;
    grid->count = points->count;
    grid->slack = (float)MAX(MAX(space->size.x, space->size.y), space->size.z) * 4 * FLT_EPSILON;
    TRY(ARRAY_RESERVE(grid->buckets, points->count));
    TRY(ARRAY_RESERVE(grid->order, points->count));
    for (int a = 0; a < space->dims; a++) {
        TRY(ARRAY_RESERVE(grid->coarse[a], points->count + (size_t)2 * WIDE_PADDING));
        memset(grid->coarse[a].items + points->count, 0, sizeof(float) * 2 * WIDE_PADDING);
    }
    TRY(cell > 0 ? count_points(grid, points, pool) : count_with_fitting_cell(grid, points, pool));
    place_points(grid);
    size_t buckets = grid->starts.count - 2;
    pool_run(pool, buckets, buckets / (points->count / GRAIN + 1) + 1, finish_buckets, &(Building){grid, points});
    return STATUS_OK;
}

void grid_free(Grid *grid) {
    ARRAY_FREE(grid->starts);
    ARRAY_FREE(grid->buckets);
    ARRAY_FREE(grid->order);
    for (int a = 0; a < 3; a++) ARRAY_FREE(grid->coarse[a]);
}

Status grid_collect_one(const Grid *grid, Vec center, double radius, uint32_t skip, Candidates *found) {
    const double x[WIDE_PADDING] = {center.x}, y[WIDE_PADDING] = {center.y}, z[WIDE_PADDING] = {center.z};
    const double radii[WIDE_PADDING] = {radius};
    const LaneRow skipped = skip;
    found->rows.count = 0;
    return WIDE_CALL(grid_collect)(grid, &(Probes){1, {x, y, z}, radii, &skipped}, found);
}
