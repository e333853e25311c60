/* Filters runs of points by distance, a vector of 32-bit floats at a time. It errs only on the side of keeping.
 * Every index searches with it, so that they differ only in which runs they try. For kernels. */
#pragma once
#include "sim/index/grid.h"

#include <float.h>

typedef struct {
    const float *coarse[3];
    Floats center[3], limit;
    Ints skip;
    uint64_t tested;
} DistanceFilter;

/* Of a float or a vector of them. A distance that does not go round an edge is rounded less often, which matters in a
 * very wide world. */
#define FILTER_REACH(grid, radius, wrapping)                                                                           \
    ((radius) * (1 + 4 * FLT_EPSILON) + (grid)->slack * ((wrapping) ? 1 : 0.45F))

INLINE DistanceFilter filter_for(const Grid *grid, const Coarse coarse[3], const Probes *probes, int lane, int dims,
                                 bool wrapping) {
    float reach = FILTER_REACH(grid, (float)probes->radius[lane], wrapping);
    DistanceFilter filter = {.limit = floats_all(reach * reach), .skip = (Ints){0} + (int32_t)probes->skip[lane]};
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        filter.coarse[a] = coarse[a].items;
        filter.center[a] = floats_all((float)probes->center[a][lane]);
    }
    return filter;
}

/* How much wider than its radius a probe's box must be, for the rounding of its corners. */
INLINE double filter_margin(const Grid *grid, int a) { return grid->space.size.axis[a] * 4 * DBL_EPSILON; }

INLINE float filter_period(const Grid *grid, int a) {
    return grid->space.wraps[a] ? (float)grid->space.size.axis[a] : INFINITY;
}

INLINE uint32_t *filter_vector(const DistanceFilter *filter, const uint32_t *rows, uint32_t at, uint32_t end, int dims,
                               const float *periods, uint32_t *kept) {
    Floats square = {0};
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        Floats gap = FLOATS_AT(filter->coarse[a] + at) - filter->center[a];
        if (periods) gap = floats_min(floats_abs(gap), periods[a] - floats_abs(gap));
        square = a ? square + gap * gap : gap * gap;
    }
    Ints places = ints_counting() + (int32_t)at;
    Picks others =
        ints_less(places, (Ints){0} + (int32_t)end) & ints_differ(rows ? INTS_AT(rows + at) : places, filter->skip);
    unsigned bits = picks_bits(others & floats_at_most(square, filter->limit));
    return rows ? append_items(kept, bits, rows + at) : append_lanes(kept, bits, at);
}

/* `rows` names the row at each place, or is NULL where places are rows.
 * `periods` holds each axis's filter_period, or is NULL when no wrapping edge is near. */
INLINE uint32_t *filter_run(DistanceFilter *filter, const uint32_t *rows, uint32_t at, uint32_t end, int dims,
                            const float *periods, uint32_t *kept) {
    filter->tested += end - at;
    /* Sixteen floats hold nearly every run, and a wasted vector costs less than a mispredicted branch. */
    do {
        kept = filter_vector(filter, rows, at, end, dims, periods, kept);
        if (FLOATS < 16) kept = filter_vector(filter, rows, at + FLOATS, end, dims, periods, kept);
        at += MIN(2 * FLOATS, 16);
    } while (at < end);
    return kept;
}

/* Gives a lane the rows that were written after the list's end. */
INLINE void candidates_close_lane(Candidates *found, int lane, const uint32_t *end) {
    found->begin[lane] = (uint32_t)found->rows.count;
    found->rows.count = (size_t)(end - found->rows.items);
    found->count[lane] = (uint32_t)found->rows.count - found->begin[lane];
}
