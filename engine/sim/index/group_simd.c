/* A group's search of the grid. It lists the runs of rows that any probe touches, and keeps what is near any probe.
 * Pairs are counted as for separate searches, so that the figure does not depend on what runs a rule. */
#include "sim/index/grid_boxes.h"
#include "sim/index/group.h"

#include <string.h>

enum { MAX_RUNS = 192, SPARE_CELLS = 2, SPARE_WIDTHS = 3 };

typedef float HalfFloats __attribute__((vector_size(WIDE_BYTES / 2)));

typedef struct {
    uint32_t begin, end;
} Run;

typedef struct {
    Run items[MAX_RUNS + 1];
    size_t count;
    uint64_t pairs;
    bool crosses_edge;
} Runs;

INLINE const uint32_t *line_starts(const Grid *grid, int32_t y, int32_t z) {
    return grid->starts.items + ((size_t)z * (size_t)grid->axes[1].size + (size_t)y) * (size_t)grid->axes[0].size;
}

INLINE bool touches_line(const Boxes *boxes, int lane, int32_t y, int32_t z, int dims) {
    return y >= boxes->low[1][lane] && y <= boxes->high[1][lane] &&
           (dims < 3 || (z >= boxes->low[2][lane] && z <= boxes->high[2][lane]));
}

/* The usual case: the box round all the probes' boxes is little larger than one of them. */
INLINE bool list_shared_box(const Grid *grid, const Boxes *boxes, uint64_t lanes, int dims, Runs *runs) {
    int first = __builtin_ctzll(lanes);
    int32_t low[3] = {0}, high[3] = {0}, differences = 0;
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        low[a] = boxes->low[a][first], high[a] = boxes->high[a][first];
        int32_t extent = high[a] - low[a];
        UNROLLED_FOR (int i = 1; i < DOUBLES; i++) {
            int lane = lanes >> i & 1 ? i : first;
            if (a) differences |= (low[a] ^ boxes->low[a][lane]) | (high[a] ^ boxes->high[a][lane]);
            low[a] = MIN(low[a], boxes->low[a][lane]);
            high[a] = MAX(high[a], boxes->high[a][lane]);
        }
        if (high[a] - low[a] > (a ? extent : (int64_t)extent * SPARE_WIDTHS) + SPARE_CELLS) return false;
    }
    if ((int64_t)(high[1] - low[1] + 1) * (high[2] - low[2] + 1) > MAX_RUNS) return false;
    bool same_lines = !differences && lanes == (1U << DOUBLES) - 1;
    size_t count = 0;
    uint64_t pairs = 0;
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++) {
            const uint32_t *line = line_starts(grid, y, z);
            runs->items[count] = (Run){line[low[0]], line[high[0] + 1]};
            count += line[low[0]] != line[high[0] + 1];
            UNROLLED_FOR (int lane = 0; lane < DOUBLES; lane++)
                if (same_lines || (lanes >> lane & 1 && touches_line(boxes, lane, y, z, dims)))
                    pairs += line[(size_t)boxes->high[0][lane] + 1] - line[boxes->low[0][lane]];
        }
    runs->count = count;
    runs->pairs = pairs;
    return true;
}

/* Keeps them rising and apart. */
static inline void add_run(Runs *runs, Run run) {
    Run *items = runs->items;
    size_t after = runs->count, at;
    while (after && items[after - 1].begin > run.end) after--;
    for (at = after; at && items[at - 1].end >= run.begin; at--)
        run = (Run){MIN(run.begin, items[at - 1].begin), MAX(run.end, items[at - 1].end)};
    if (after != at + 1) memmove(items + at + 1, items + after, (runs->count - after) * sizeof *items);
    runs->count += at + 1 - after;
    items[at] = run;
}

static bool list_each_box(const Grid *grid, const Probes *probes, const Boxes *boxes, Runs *runs) {
    runs->count = runs->pairs = 0;
    for (uint64_t left = probes->lanes; left; left &= left - 1) {
        Spans spans[3];
        runs->crosses_edge |= box_spans(grid, probes, boxes, __builtin_ctzll(left), grid->space.dims, spans);
        EACH_RUN (grid, spans, begin, end) {
            if (runs->count == MAX_RUNS) return false;
            runs->pairs += end - begin;
            if (begin < end) add_run(runs, (Run){begin, end});
        }
    }
    return true;
}

/* One loop goes through all runs, so that only its end is mispredicted. */
INLINE uint32_t *keep_near(const Grid *grid, const Probes *probes, Runs *runs, int dims, bool wrapping,
                           uint32_t *kept) {
    HalfFloats centers[3], radii = __builtin_convertvector(DOUBLES_AT(probes->radius), HalfFloats);
    HalfFloats reach = FILTER_REACH(grid, radii, wrapping);
    HalfInts idle = ((HalfInts){EVERY_DOUBLE(1 << LANE_NUMBER)} & (int32_t)probes->lanes) == 0;
    HalfFloats limits = (HalfFloats)((HalfInts)(reach * reach) | idle); /* nothing is within a NaN */
    const float *coarse[3];
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        centers[a] = __builtin_convertvector(DOUBLES_AT(probes->center[a]), HalfFloats);
        coarse[a] = grid->coarse[a].items;
    }
    Run *run = runs->items, *last = run + runs->count;
    *last = (Run){0};
    for (uint32_t at = run->begin; run < last;) {
        Picks near = {0};
        UNROLLED_FOR (int lane = 0; lane < DOUBLES; lane++) {
            Floats square = {0};
            UNROLLED_FOR (int a = 0; a < dims; a++) {
                Floats gap = FLOATS_AT(coarse[a] + at) - centers[a][lane];
                if (wrapping) gap = floats_min(floats_abs(gap), filter_period(grid, a) - floats_abs(gap));
                square = a ? square + gap * gap : gap * gap;
            }
            near |= floats_at_most(square, floats_all(limits[lane]));
        }
        uint32_t left = run->end - at, ends = -(uint32_t)(left <= FLOATS);
        kept = append_lanes(kept, picks_bits(near) & ((1U << MIN(left, FLOATS)) - 1), at);
        at = (run[1].begin & ends) | ((at + FLOATS) & ~ends);
        run += ends & 1;
    }
    return kept;
}

INLINE bool collect(const Grid *grid, const Probes *probes, int dims, Candidates *found) {
    Boxes boxes;
    Runs runs;
    runs.crosses_edge = false;
    find_boxes(grid, probes, dims, DOUBLES, &boxes);
    bool shared = boxes.simple == probes->lanes && list_shared_box(grid, &boxes, probes->lanes, dims, &runs);
    if (!shared && !list_each_box(grid, probes, &boxes, &runs)) return false;
    found->tested += runs.pairs;
    found->crosses_edge = runs.crosses_edge;
    uint32_t *rows = found->rows.items;
    candidates_close_lane(found, 0,
                          runs.crosses_edge ? keep_near(grid, probes, &runs, dims, true, rows)
                                            : keep_near(grid, probes, &runs, dims, false, rows));
    return true;
}

bool WIDE_NAME(grid_collect_group)(const Grid *grid, const Probes *probes, Candidates *found) {
    if (probes->lanes >> DOUBLES) return false;
    return grid->space.dims == 3 ? collect(grid, probes, 3, found) : collect(grid, probes, 2, found);
}
