#include "sim/index/group.h"

#include <assert.h>

static Status merge_lanes(Candidates *found, uint64_t lanes) {
    TRY(ARRAY_RESERVE(found->rows, 2 * found->rows.count + 1));
    uint32_t *rows = found->rows.items, *merged = rows + found->rows.count, count = 0;
    uint32_t at[GROUP_LANES] = {0}, end[GROUP_LANES] = {0}, head[GROUP_LANES] = {0};
    int lists = 0;
    for (; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctzll(lanes);
        at[lists] = found->begin[lane];
        end[lists] = at[lists] + found->count[lane];
        head[lists] = found->count[lane] ? rows[at[lists]] : NO_ROW;
        lists += found->count[lane] != 0;
    }
    for (;;) {
        uint32_t least = NO_ROW;
        for (int i = 0; i < lists; i++) least = MIN(least, head[i]);
        if (least == NO_ROW) break;
        merged[count++] = least;
        for (int i = 0; i < lists; i++) {
            at[i] += head[i] == least;
            head[i] = rows[at[i]] | -(uint32_t)(at[i] == end[i]);
        }
    }
    found->begin[0] = (uint32_t)found->rows.count;
    found->count[0] = count;
    found->rows.count += count;
    return STATUS_OK;
}

Status index_collect_group(const Index *index, const Probes *probes, Candidates *found) {
    assert(probes->lanes && !(probes->lanes >> GROUP_LANES));
    found->rows.count = 0;
    found->crosses_edge = false;
    if (index->kind == INDEX_GRID) {
        TRY(ARRAY_RESERVE(found->rows, index->grid->count + (size_t)4 * WIDE_PADDING));
        if (WIDEST_CALL(grid_collect_group)(index->grid, probes, found)) return STATUS_OK;
    }
    for (int lane = 0; lane < GROUP_LANES; lane++) found->begin[lane] = found->count[lane] = 0;
    TRY(index_collect(index, probes, found));
    return merge_lanes(found, probes->lanes);
}
