/* The grid's kernels: putting points into buckets, and searching them. */
#include "sim/index/grid_boxes.h"

INLINE HalfInts buckets_along(const GridAxis *axis, const double *coordinates) {
    return (__builtin_convertvector(DOUBLES_AT(coordinates) * axis->per_length, HalfInts) - axis->first) & axis->fold;
}

void WIDE_NAME(grid_find_buckets)(const GridAxis axes[3], const Points *points, size_t begin, size_t end,
                                  uint32_t *buckets) {
    const GridAxis x = axes[0], y = axes[1], z = axes[2];
    const double *xs = points->axis[0], *ys = points->axis[1], *zs = points->axis[2];
    size_t i = begin;
    for (; i + DOUBLES <= end; i += DOUBLES) {
        HalfInts line = buckets_along(&y, ys + i);
        if (z.size > 1) line += buckets_along(&z, zs + i) * y.size;
        *(HalfInts *)(buckets + i) = line * x.size + buckets_along(&x, xs + i);
    }
    for (; i < end; i++) {
        int32_t line = grid_cell_along(&y, ys[i]) & y.fold;
        if (z.size > 1) line += (grid_cell_along(&z, zs[i]) & z.fold) * y.size;
        buckets[i] = (uint32_t)(line * x.size + (grid_cell_along(&x, xs[i]) & x.fold));
    }
}

void WIDE_NAME(grid_range)(const double *coordinates, size_t count, int a, Bounds *bounds) {
    Doubles low = doubles_all(coordinates[0]), high = low;
    for (size_t i = 0; i < count; i += i + DOUBLES <= count ? DOUBLES : 1) {
        Doubles next = i + DOUBLES <= count ? DOUBLES_AT(coordinates + i) : doubles_all(coordinates[i]);
        low = doubles_min(low, next);
        high = doubles_max(high, next);
    }
    bounds->low.axis[a] = bounds->high.axis[a] = coordinates[0];
    for (int lane = 0; lane < DOUBLES; lane++) {
        bounds->low.axis[a] = MIN(bounds->low.axis[a], low[lane]);
        bounds->high.axis[a] = MAX(bounds->high.axis[a], high[lane]);
    }
}

INLINE uint32_t *filter_box(const Grid *grid, const Probes *probes, const Boxes *boxes, int lane, int dims,
                            uint64_t *tested, uint32_t *kept) {
    DistanceFilter filter = filter_for(grid, grid->coarse, probes, lane, dims, false);
    size_t width = (size_t)grid->axes[0].size, height = (size_t)grid->axes[1].size;
    int32_t left = boxes->low[0][lane], right = boxes->high[0][lane] + 1;
    int32_t top = boxes->low[1][lane], bottom = boxes->high[1][lane];
    for (int32_t z = dims == 3 ? boxes->low[2][lane] : 0; z <= (dims == 3 ? boxes->high[2][lane] : 0); z++) {
        const uint32_t *line = grid->starts.items + ((size_t)z * height + (size_t)top) * width;
        for (int32_t y = top; y <= bottom; y++, line += width)
            kept = filter_run(&filter, NULL, line[left], line[right], dims, NULL, kept);
    }
    *tested += filter.tested;
    return kept;
}

INLINE uint32_t *filter_split_box(const Grid *grid, const Probes *probes, const Boxes *boxes, int lane, int dims,
                                  Candidates *found, uint32_t *kept) {
    Spans spans[3];
    found->crosses_edge |= box_spans(grid, probes, boxes, lane, dims, spans);
    float periods[3] = {filter_period(grid, 0), filter_period(grid, 1), filter_period(grid, 2)};
    DistanceFilter filter = filter_for(grid, grid->coarse, probes, lane, dims, true);
    EACH_RUN (grid, spans, begin, end) kept = filter_run(&filter, NULL, begin, end, dims, periods, kept);
    found->tested += filter.tested;
    return kept;
}

INLINE Status collect(const Grid *grid, const Probes *probes, int dims, Candidates *found) {
    Boxes boxes;
    find_boxes(grid, probes, dims, PROBE_LANES - __builtin_clzll(probes->lanes), &boxes);
    for (uint64_t lanes = probes->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctzll(lanes);
        /* Room for every row saves a check on each run. Pages that are never touched cost nothing. */
        TRY(ARRAY_RESERVE(found->rows, found->rows.count + grid->count + (size_t)2 * WIDE_PADDING));
        uint32_t *begin = found->rows.items + found->rows.count;
        uint32_t *end = boxes.simple >> lane & 1 ? filter_box(grid, probes, &boxes, lane, dims, &found->tested, begin)
                                                 : filter_split_box(grid, probes, &boxes, lane, dims, found, begin);
        candidates_close_lane(found, lane, end);
    }
    return STATUS_OK;
}

Status WIDE_NAME(grid_collect)(const Grid *grid, const Probes *probes, Candidates *found) {
    if (!probes->lanes) return STATUS_OK;
    return grid->space.dims == 3 ? collect(grid, probes, 3, found) : collect(grid, probes, 2, found);
}
