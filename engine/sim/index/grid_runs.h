/* Which runs of a grid's rows a box touches. For the kernels that search a grid. */
#pragma once
#include "sim/index/grid.h"

/* Buckets along one axis, rising and apart. An edge of the world and a fold of the table can each split one. */
typedef struct {
    struct {
        int32_t low, high;
    } items[4];
    int count;
} Spans;

INLINE void spans_add(Spans *spans, int32_t low, int32_t high) {
    int kept = 0;
    for (int i = 0; i < spans->count; i++) {
        if (spans->items[i].low <= high + 1 && low <= spans->items[i].high + 1) {
            low = MIN(low, spans->items[i].low);
            high = MAX(high, spans->items[i].high);
        } else {
            spans->items[kept++] = spans->items[i];
        }
    }
    int at = kept;
    for (; at > 0 && spans->items[at - 1].low > low; at--) spans->items[at] = spans->items[at - 1];
    spans->items[at].low = low;
    spans->items[at].high = high;
    spans->count = kept + 1;
}

static inline void spans_add_stretch(Spans *spans, const GridAxis *axis, double from, double to) {
    int32_t low = MAX(grid_cell_along(axis, from), 0), high = MIN(grid_cell_along(axis, to), axis->span - 1);
    if (low > high) return;
    if (high - low >= axis->size - 1) {
        spans_add(spans, 0, axis->size - 1);
    } else if ((low & axis->fold) <= (high & axis->fold)) {
        spans_add(spans, low & axis->fold, high & axis->fold);
    } else {
        spans_add(spans, 0, high & axis->fold);
        spans_add(spans, low & axis->fold, axis->size - 1);
    }
}

/* The buckets from coordinate `from` to `to`, which may lie past the edges. Returns whether they wrap. */
static inline bool axis_spans(const GridAxis *axis, double size, bool wraps, double from, double to, Spans *spans) {
    spans->count = 0;
    spans_add_stretch(spans, axis, clamp_coordinate(from, size), clamp_coordinate(to, size));
    if (!wraps) return false;
    if (from < 0) spans_add_stretch(spans, axis, clamp_coordinate(from + size, size), size);
    if (to >= size) spans_add_stretch(spans, axis, 0, clamp_coordinate(to - size, size));
    return from < 0 || to >= size;
}

static inline bool grid_spans(const Grid *grid, int a, double from, double to, Spans *spans) {
    return axis_spans(&grid->axes[a], grid->space.size.axis[a], grid->space.wraps[a], from, to, spans);
}

/* Runs the statement that follows for each run of rows [begin, end) in the spans of three axes, in rising order. */
#define EACH_RUN(grid, spans, begin, end) EACH_RUN_IN ((grid)->starts.items, (grid)->axes, spans, begin, end)
#define EACH_RUN_IN(starts, axes, spans, begin, end)                                                                   \
    for (int k_ = 0; k_ < (spans)[2].count; k_++)                                                                      \
        for (int32_t z_ = (spans)[2].items[k_].low; z_ <= (spans)[2].items[k_].high; z_++)                             \
            for (int j_ = 0; j_ < (spans)[1].count; j_++)                                                              \
                for (int32_t y_ = (spans)[1].items[j_].low; y_ <= (spans)[1].items[j_].high; y_++)                     \
                    for (uint32_t i_ = 0, begin, end,                                                                  \
                                  *line_ = (starts) + (size_t)(z_ * (axes)[1].size + y_) * (size_t)(axes)[0].size;     \
                         (int)i_ < (spans)[0].count &&                                                                 \
                         (begin = line_[(spans)[0].items[i_].low], end = line_[(spans)[0].items[i_].high + 1], true);  \
                         i_++)
