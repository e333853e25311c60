/* The grid's kernels: putting points into buckets, and searching them. */
#include "sim/index/distance_filter.h"
#include "sim/index/grid_runs.h"
#include "sim/index/group.h"

typedef int32_t HalfInts __attribute__((vector_size(WIDE_BYTES / 2), aligned(4), may_alias));

/* The cells that each probe's box covers, for probes where that is one stretch of buckets on every axis. */
typedef struct {
    int32_t low[3][PROBE_LANES], high[3][PROBE_LANES];
    uint64_t split[3], simple;
} Boxes;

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

INLINE void find_boxes(const Grid *grid, const Probes *probes, int dims, Boxes *boxes) {
    int lanes = PROBE_LANES - __builtin_clzll(probes->lanes);
    boxes->simple = probes->lanes;
    for (int a = 0; a < dims; a++) {
        const GridAxis axis = grid->axes[a];
        boxes->split[a] = 0;
        Doubles size = doubles_all(grid->space.size.axis[a]), zero = {0};
        Doubles first = doubles_all(axis.first), last = first + (axis.span - 1);
        for (int lane = 0; lane < lanes; lane += DOUBLES) {
            Doubles center = DOUBLES_AT(probes->center[a] + lane);
            Doubles reach = DOUBLES_AT(probes->radius + lane) + filter_margin(grid, a);
            Doubles from = center - reach, to = center + reach;
            /* The comparisons also replace the NaNs of idle lanes. */
            Doubles low = doubles_min(last, doubles_max(first, from * axis.per_length));
            Doubles high = doubles_min(last, doubles_max(first, to * axis.per_length));
            HalfInts low_cell = __builtin_convertvector(low, HalfInts) - axis.first;
            HalfInts high_cell = __builtin_convertvector(high, HalfInts) - axis.first;
            *(HalfInts *)&boxes->low[a][lane] = low_cell & axis.fold;
            *(HalfInts *)&boxes->high[a][lane] = high_cell & axis.fold;
            Longs split = __builtin_convertvector((low_cell ^ high_cell) & ~axis.fold, Doubles) != zero;
            if (grid->space.wraps[a]) split |= (from < zero) | (to >= size);
            boxes->split[a] |= (uint64_t)longs_bits(split) << lane;
        }
        boxes->simple &= ~boxes->split[a];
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
    float periods[3];
    for (int a = 0; a < 3; a++) {
        spans[a].count = 1;
        spans[a].items[0].low = a < dims ? boxes->low[a][lane] : 0;
        spans[a].items[0].high = a < dims ? boxes->high[a][lane] : 0;
        periods[a] = filter_period(grid, a);
        if (a >= dims || !(boxes->split[a] >> lane & 1)) continue;
        double center = probes->center[a][lane], reach = probes->radius[lane] + filter_margin(grid, a);
        found->crosses_edge |= grid_spans(grid, a, center - reach, center + reach, &spans[a]);
    }
    DistanceFilter filter = filter_for(grid, grid->coarse, probes, lane, dims, true);
    EACH_RUN (grid, spans, begin, end) kept = filter_run(&filter, NULL, begin, end, dims, periods, kept);
    found->tested += filter.tested;
    return kept;
}

INLINE Status collect(const Grid *grid, const Probes *probes, int dims, Candidates *found) {
    Boxes boxes;
    find_boxes(grid, probes, dims, &boxes);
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

/* Keeps the rows of a run that are near any of the probes. */
INLINE uint32_t *filter_for_group(const DistanceFilter *filters, int count, uint32_t at, uint32_t end, int dims,
                                  uint32_t *kept) {
    do {
        Picks near = {0};
        UNROLLED_FOR (int i = 0; i < count; i++) {
            Floats square = {0};
            UNROLLED_FOR (int a = 0; a < dims; a++) {
                Floats gap = FLOATS_AT(filters[0].coarse[a] + at) - filters[i].center[a];
                square = a ? square + gap * gap : gap * gap;
            }
            near |= floats_at_most(square, filters[i].limit);
        }
        kept = append_lanes(kept, picks_bits(near) & ((1U << MIN(end - at, FLOATS)) - 1), at);
        at += FLOATS;
    } while (at < end);
    return kept;
}

INLINE bool collect_group(const Grid *grid, const Probes *probes, int dims, int count, Candidates *found) {
    Boxes boxes;
    find_boxes(grid, probes, dims, &boxes);
    if (boxes.simple != probes->lanes) return false;
    size_t width = (size_t)grid->axes[0].size, height = (size_t)grid->axes[1].size;
    int first = __builtin_ctzll(probes->lanes);
    int32_t low[3] = {0}, high[3] = {0};
    DistanceFilter filters[GROUP_LANES];
    UNROLLED_FOR (int i = 0; i < count; i++) {
        int lane = probes->lanes >> i & 1 ? i : first;
        filters[i] = filter_for(grid, grid->coarse, probes, lane, dims, false);
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            low[a] = i ? MIN(low[a], boxes.low[a][lane]) : boxes.low[a][lane];
            high[a] = i ? MAX(high[a], boxes.high[a][lane]) : boxes.high[a][lane];
        }
    }
    for (int a = 1; a < dims; a++)
        if (high[a] - low[a] > boxes.high[a][first] - boxes.low[a][first] + 2) return false;

    /* Pairs are counted as for separate searches, so that the figure does not depend on what runs the rule. */
    uint64_t alone = 0, together = 0;
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++) {
            const uint32_t *line = grid->starts.items + ((size_t)z * height + (size_t)y) * width;
            together += line[high[0] + 1] - line[low[0]];
            for (uint64_t left = probes->lanes; left; left &= left - 1) {
                int lane = __builtin_ctzll(left);
                bool reaches = y >= boxes.low[1][lane] && y <= boxes.high[1][lane] &&
                               (dims < 3 || (z >= boxes.low[2][lane] && z <= boxes.high[2][lane]));
                alone += reaches ? line[boxes.high[0][lane] + 1] - line[boxes.low[0][lane]] : 0;
            }
        }
    if (together > alone + (uint64_t)count * 16) return false;
    found->tested += alone;

    uint32_t *kept = found->rows.items;
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++) {
            const uint32_t *line = grid->starts.items + ((size_t)z * height + (size_t)y) * width;
            kept = filter_for_group(filters, count, line[low[0]], line[high[0] + 1], dims, kept);
        }
    candidates_close_lane(found, 0, kept);
    return true;
}

bool WIDE_NAME(grid_collect_group)(const Grid *grid, const Probes *probes, Candidates *found) {
    if (probes->lanes >> DOUBLES) return false;
    return grid->space.dims == 3 ? collect_group(grid, probes, 3, DOUBLES, found)
                                 : collect_group(grid, probes, 2, DOUBLES, found);
}
