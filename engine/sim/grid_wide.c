/* Sieves a grid's rows by distance, a vector of 32-bit floats at a time. The sieve errs only on the side of keeping. */
#include "sim/grid_runs.h"

#include <float.h>

typedef int32_t HalfInts __attribute__((vector_size(WIDE_BYTES / 2), aligned(4), may_alias));

/* The cells that each probe's box covers, for probes where that is one stretch of buckets on every axis. */
typedef struct {
    int32_t low[3][PROBE_LANES], high[3][PROBE_LANES];
    uint64_t simple;
} Boxes;

typedef struct {
    const float *coarse[3];
    Floats center[3], limit;
    Ints skip;
} Sieve;

INLINE Sieve sieve_for(const Grid *grid, const Probes *probes, int lane, int dims) {
    float reach = (float)probes->radius[lane] * (1 + 4 * FLT_EPSILON) + grid->slack;
    Sieve sieve = {.limit = floats_all(reach * reach), .skip = (Ints){0} + (int32_t)probes->skip[lane]};
    for (int a = 0; a < dims; a++) {
        sieve.coarse[a] = grid->coarse[a].items;
        sieve.center[a] = floats_all((float)probes->center[a][lane]);
    }
    return sieve;
}

/* `periods` is each axis's size where it wraps, and infinite elsewhere; or NULL when no edge is near. */
INLINE uint32_t *sieve_vector(const Sieve *sieve, uint32_t row, uint32_t end, int dims, const float *periods,
                              uint32_t *kept) {
    Floats square = {0};
#pragma GCC unroll 3
    for (int a = 0; a < dims; a++) {
        Floats gap = FLOATS_AT(sieve->coarse[a] + row) - sieve->center[a];
        if (periods) gap = floats_min(floats_abs(gap), periods[a] - floats_abs(gap));
        square = a ? square + gap * gap : gap * gap;
    }
    Ints rows = ints_counting() + (int32_t)row;
    return append_lanes(kept, ints_bits((square <= sieve->limit) & (rows < (int32_t)end) & (rows != sieve->skip)), row);
}

INLINE uint32_t *sieve_run(const Sieve *sieve, uint32_t row, uint32_t end, int dims, const float *periods,
                           uint32_t *kept) {
    /* Two vectors hold nearly every run, and a wasted one costs less than a mispredicted branch. */
    do {
        kept = sieve_vector(sieve, row, end, dims, periods, kept);
        kept = sieve_vector(sieve, row + FLOATS, end, dims, periods, kept);
        row += 2 * FLOATS;
    } while (row < end);
    return kept;
}

static double margin(const Grid *grid, int a) { return grid->space.size.axis[a] * 4 * DBL_EPSILON; }

INLINE void find_boxes(const Grid *grid, const Probes *probes, int dims, Boxes *boxes) {
    int lanes = PROBE_LANES - __builtin_clzll(probes->lanes);
    boxes->simple = probes->lanes;
    for (int a = 0; a < dims; a++) {
        const GridAxis axis = grid->axes[a];
        Doubles size = doubles_all(grid->space.size.axis[a]), zero = {0};
        Doubles first = doubles_all(axis.first), last = first + (axis.span - 1);
        for (int lane = 0; lane < lanes; lane += DOUBLES) {
            Doubles center = DOUBLES_AT(probes->center[a] + lane);
            Doubles reach = DOUBLES_AT(probes->radius + lane) + margin(grid, a);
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
            boxes->simple &= ~((uint64_t)longs_bits(split) << lane);
        }
    }
}

INLINE uint32_t *sieve_box(const Grid *grid, const Probes *probes, const Boxes *boxes, int lane, int dims,
                           uint32_t *kept) {
    Sieve sieve = sieve_for(grid, probes, lane, dims);
    size_t width = (size_t)grid->axes[0].size, height = (size_t)grid->axes[1].size;
    int32_t left = boxes->low[0][lane], right = boxes->high[0][lane] + 1;
    int32_t top = boxes->low[1][lane], bottom = boxes->high[1][lane];
    for (int32_t z = dims == 3 ? boxes->low[2][lane] : 0; z <= (dims == 3 ? boxes->high[2][lane] : 0); z++) {
        const uint32_t *line = grid->starts.items + ((size_t)z * height + (size_t)top) * width;
        for (int32_t y = top; y <= bottom; y++, line += width)
            kept = sieve_run(&sieve, line[left], line[right], dims, NULL, kept);
    }
    return kept;
}

static uint32_t *sieve_split_box(const Grid *grid, const Probes *probes, int lane, bool *crosses_edge, uint32_t *kept) {
    int dims = grid->space.dims == 3 ? 3 : 2;
    Sieve sieve = sieve_for(grid, probes, lane, dims);
    Spans spans[3] = {[2] = {.count = 1}};
    float periods[3];
    for (int a = 0; a < dims; a++) {
        double center = probes->center[a][lane], reach = probes->radius[lane] + margin(grid, a);
        *crosses_edge |= grid_spans(grid, a, center - reach, center + reach, &spans[a]);
        periods[a] = grid->space.wraps[a] ? (float)grid->space.size.axis[a] : INFINITY;
    }
    EACH_RUN (grid, spans, begin, end) kept = sieve_run(&sieve, begin, end, dims, periods, kept);
    return kept;
}

INLINE Status collect(const Grid *grid, const Probes *probes, int dims, Candidates *found) {
    Boxes boxes;
    find_boxes(grid, probes, dims, &boxes);
    for (uint64_t lanes = probes->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctzll(lanes);
        /* Room for every row saves a check on each run. Pages that are never touched cost nothing. */
        TRY(ARRAY_RESERVE(found->rows, found->rows.count + grid->count + WIDE_PADDING));
        uint32_t *begin = found->rows.items + found->rows.count;
        uint32_t *end = boxes.simple >> lane & 1 ? sieve_box(grid, probes, &boxes, lane, dims, begin)
                                                 : sieve_split_box(grid, probes, lane, &found->crosses_edge, begin);
        found->begin[lane] = (uint32_t)found->rows.count;
        found->count[lane] = (uint32_t)(end - begin);
        found->rows.count += (size_t)(end - begin);
    }
    return STATUS_OK;
}

Status WIDE_NAME(grid_collect)(const Grid *grid, const Probes *probes, Candidates *found) {
    if (!probes->lanes) return STATUS_OK;
    return grid->space.dims == 3 ? collect(grid, probes, 3, found) : collect(grid, probes, 2, found);
}
