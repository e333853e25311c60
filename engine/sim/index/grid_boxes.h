/* Which of a grid's buckets each probe must try. For the kernels that search a grid. */
#pragma once
#include "sim/index/distance_filter.h"
#include "sim/index/grid_runs.h"

typedef int32_t HalfInts __attribute__((vector_size(WIDE_BYTES / 2), aligned(4), may_alias));

/* The cells that each probe's box covers, for probes where that is one stretch of buckets on every axis. */
typedef struct {
    int32_t low[3][PROBE_LANES], high[3][PROBE_LANES];
    uint64_t split[3], simple;
} Boxes;

/* For the probes below `lanes`. */
INLINE void find_boxes(const Grid *grid, const Probes *probes, int dims, int lanes, Boxes *boxes) {
    boxes->simple = probes->lanes;
    UNROLLED_FOR (int a = 0; a < dims; a++) {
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
            Longs split = {0};
            if (~axis.fold) split = __builtin_convertvector((low_cell ^ high_cell) & ~axis.fold, Doubles) != zero;
            if (grid->space.wraps[a]) split |= (from < zero) | (to >= size);
            boxes->split[a] |= (uint64_t)longs_bits(split) << lane;
        }
        boxes->simple &= ~boxes->split[a];
    }
}

/* Any probe's buckets. Returns whether they go round an edge of the world. */
INLINE bool box_spans(const Grid *grid, const Probes *probes, const Boxes *boxes, int lane, int dims, Spans spans[3]) {
    bool crosses_edge = false;
    for (int a = 0; a < 3; a++) {
        spans[a].count = 1;
        spans[a].items[0].low = a < dims ? boxes->low[a][lane] : 0;
        spans[a].items[0].high = a < dims ? boxes->high[a][lane] : 0;
        if (a >= dims || !(boxes->split[a] >> lane & 1)) continue;
        double center = probes->center[a][lane], reach = probes->radius[lane] + filter_margin(grid, a);
        crosses_edge |= grid_spans(grid, a, center - reach, center + reach, &spans[a]);
    }
    return crosses_edge;
}
