/* Searches the tree and the patches, a probe at a time. */
#include "sim/index/distance_filter.h"
#include "sim/index/grid_runs.h"
#include "sim/index/index.h"

#include <string.h>

enum { MAX_RANKED = 96, RADIX_BITS = 7 };

typedef struct {
    const Index *index;
    DistanceFilter filter;
    Vec center;
    double radius;
    uint32_t skip;
    uint32_t *kept;
    uint32_t *start; /* the tree's node at which the probe before began */
} Probe;

INLINE void try_run(Probe *probe, uint32_t begin, uint32_t end, int dims, const float *periods) {
    const uint32_t *rows = probe->index->sorted.rows.items;
    if (!rows) __builtin_unreachable();
    probe->kept = filter_run(&probe->filter, rows, begin, end, dims, periods, probe->kept);
}

/* A bit for each box that the probe reaches. */
INLINE unsigned boxes_reached(const Probe *probe, const BoxPack *pack, int slots, int dims, const float *periods) {
    unsigned bits = 0;
    for (int slot = 0; slot < slots; slot += FLOATS) {
        Floats square = {0};
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            Floats gap = floats_abs(FLOATS_AT(pack->middle[a] + slot) - probe->filter.center[a]);
            if (periods) gap = floats_min(gap, periods[a] - gap);
            gap -= FLOATS_AT(pack->half[a] + slot);
            square += floats_where(gap > 0, gap * gap);
        }
        bits |= ints_bits(square <= probe->filter.limit) << slot;
    }
    return bits;
}

INLINE bool node_holds(const TreeNode *node, const uint32_t low[3], const uint32_t high[3], int dims) {
    uint32_t differing = 0;
    for (int a = 0; a < dims; a++) differing |= (low[a] ^ node->cell[a]) | (high[a] ^ node->cell[a]);
    return differing >> node->level <= 1;
}

/* The lowest node that holds the whole probe. Probes come in order of place, so it is seldom far from the last. */
INLINE uint32_t lowest_node(const Probe *probe, int dims) {
    const Tree *tree = &probe->index->tree;
    uint32_t low[3], high[3], at = *probe->start;
    for (int a = 0; a < dims; a++) {
        double reach = probe->radius + filter_margin(probe->index->grid, a);
        low[a] = tree_cell(tree, probe->center.axis[a] - reach);
        high[a] = tree_cell(tree, probe->center.axis[a] + reach);
    }
    while (at && !node_holds(&tree->nodes.items[at], low, high, dims)) at = tree->nodes.items[at].parent;
    for (;;) {
        const TreeNode *node = &tree->nodes.items[at];
        unsigned child = 0;
        for (int a = 0; a < dims; a++) child |= (low[a] >> node->level & 1) << a;
        uint32_t below = node->children[child];
        if (!below || !node_holds(&tree->nodes.items[below], low, high, dims)) return *probe->start = at;
        at = below;
    }
}

INLINE void search_tree(Probe *probe, int dims, const float *periods) {
    const Tree *tree = &probe->index->tree;
    uint32_t waiting[(TREE_LEVELS + 1) * PACK];
    if (!tree->nodes.count) return;
    waiting[0] = periods ? 0 : lowest_node(probe, dims);
    for (size_t count = 1; count;) {
        const TreeNode *node = &tree->nodes.items[waiting[--count]];
        unsigned reached = boxes_reached(probe, &node->boxes, 1 << dims, dims, periods) & node->occupied, inner = 0;
        for (int slot = 0; slot < 1 << dims; slot += FLOATS) {
            unsigned bits = ints_bits(INTS_AT(node->children + slot) != 0) & reached >> slot;
            count = (size_t)(append_items(waiting + count, bits, node->children + slot) - waiting);
            inner |= bits << slot;
        }
        for (unsigned leaves = reached & ~inner; leaves; leaves &= leaves - 1)
            try_run(probe, node->starts[__builtin_ctz(leaves)], node->starts[__builtin_ctz(leaves) + 1], dims, periods);
    }
}

static void search_split_tiles(Probe *probe, const Patch *patch, int dims, const float *periods) {
    const Grid *grid = probe->index->grid;
    Spans spans[3] = {[2] = {.count = 1}};
    for (int a = 0; a < dims; a++) {
        double center = patch_coordinate(patch, &grid->space, a, probe->center.axis[a]);
        double reach = probe->radius + 2 * filter_margin(grid, a);
        axis_spans(&patch->axes[a], grid->space.size.axis[a], grid->space.wraps[a], center - reach, center + reach,
                   &spans[a]);
    }
    uint32_t *starts = probe->index->patches.starts.items + patch->first_tile;
    EACH_RUN_IN (starts, patch->axes, spans, begin, end) try_run(probe, begin, end, dims == 3 ? 3 : 2, periods);
}

/* Returns false if the probe's box is more than one stretch of tiles on some axis. */
INLINE bool find_tiles(const Probe *probe, const Patch *patch, int dims, int32_t low[3], int32_t high[3]) {
    const Grid *grid = probe->index->grid;
    UNROLLED_FOR (int a = 0; a < dims; a++) {
        double center = patch_coordinate(patch, &grid->space, a, probe->center.axis[a]);
        double reach = probe->radius + 2 * filter_margin(grid, a), size = grid->space.size.axis[a];
        if (grid->space.wraps[a] && (center - reach < 0 || center + reach >= size)) return false;
        low[a] = MAX(grid_cell_along(&patch->axes[a], MAX(center - reach, 0)), 0);
        high[a] = MIN(grid_cell_along(&patch->axes[a], MIN(center + reach, size)), patch->axes[a].span - 1);
    }
    return true;
}

INLINE void search_patch(Probe *probe, const Patch *patch, int dims, const float *periods) {
    const uint32_t *starts = probe->index->patches.starts.items + patch->first_tile;
    int32_t low[3] = {0}, high[3] = {0};
    if (patch->tiles == 1) {
        try_run(probe, starts[0], starts[1], dims, periods);
    } else if (!find_tiles(probe, patch, dims, low, high)) {
        Probe copy = *probe; /* so that the probe itself can stay in registers */
        search_split_tiles(&copy, patch, dims, periods);
        *probe = copy;
    } else if (low[0] <= high[0]) {
        for (int32_t z = low[2]; z <= high[2]; z++)
            for (int32_t y = low[1]; y <= high[1]; y++) {
                const uint32_t *line = starts + (size_t)(z * patch->axes[1].size + y) * (size_t)patch->axes[0].size;
                try_run(probe, line[low[0]], line[high[0] + 1], dims, periods);
            }
    }
}

/* An agent that looks no further than the distance which links clusters can find nobody outside its own. */
INLINE const Patch *only_patch(const Probe *probe, int dims) {
    const Index *index = probe->index;
    if (index->patches.list.count == 1) return index->patches.list.items;
    if (probe->skip >= index->points.count || probe->radius > index->grid->cell ||
        !vec_equal(probe->center, points_at(&index->points, dims, probe->skip)))
        return NULL;
    return &index->patches.list.items[index->patches.clusters.labels.items[probe->skip]];
}

INLINE void search_patches(Probe *probe, int dims, const float *periods) {
    const TileIndex *patches = &probe->index->patches;
    const Patch *only = only_patch(probe, dims);
    if (only) {
        search_patch(probe, only, dims, periods);
        return;
    }
    /* A cluster's box may reach over an edge even where the probe does not. */
    const Grid *grid = probe->index->grid;
    const float all_periods[3] = {filter_period(grid, 0), filter_period(grid, 1), filter_period(grid, 2)};
    for (size_t first = 0; first < patches->list.count; first += PACK) {
        unsigned reached = boxes_reached(probe, &patches->boxes.items[first / PACK], PACK, dims, all_periods);
        for (reached &= (1U << MIN(patches->list.count - first, PACK)) - 1; reached; reached &= reached - 1)
            search_patch(probe, &patches->list.items[first + (size_t)__builtin_ctz(reached)], dims, periods);
    }
}

/* Rows differ, so the number of lower ones is each one's place. */
INLINE void sort_by_rank(uint32_t *rows, size_t count, uint32_t *spare) {
    for (size_t first = 0; first < count; first += FLOATS) {
        Ints these = INTS_AT(rows + first), ranks = {0};
        for (size_t i = 0; i < count; i++) ranks -= these > (int32_t)rows[i];
        for (int lane = 0; lane < FLOATS; lane++) spare[ranks[lane]] = (uint32_t)these[lane];
    }
    for (size_t first = 0; first < count; first += FLOATS) INTS_AT(rows + first) = INTS_AT(spare + first);
}

static void sort_by_radix(uint32_t *rows, size_t count, uint32_t *spare) {
    uint32_t least = UINT32_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = MIN(least, rows[i]);
        most = MAX(most, rows[i]);
    }
    for (int shift = 0; (uint64_t)(most - least) >> shift; shift += RADIX_BITS) {
        uint32_t next[(1 << RADIX_BITS) + 1] = {0}, mask = (1 << RADIX_BITS) - 1;
        for (size_t i = 0; i < count; i++) next[((rows[i] - least) >> shift & mask) + 1]++;
        for (uint32_t digit = 1; digit <= mask; digit++) next[digit] += next[digit - 1];
        for (size_t i = 0; i < count; i++) spare[next[(rows[i] - least) >> shift & mask]++] = rows[i];
        memcpy(rows, spare, count * sizeof *rows);
    }
}

/* Needs room for twice the rows, and their padding. Only the tree usually finds them out of order. */
INLINE void put_in_order(uint32_t *rows, size_t count) {
    Ints falls = {0};
    INTS_AT(rows + count) = (Ints){0} + INT32_MAX;
    for (size_t i = 0; i < count; i += FLOATS) falls |= INTS_AT(rows + i) > INTS_AT(rows + i + 1);
    if (!ints_bits(falls)) return;
    if (count <= MAX_RANKED)
        sort_by_rank(rows, count, rows + count + WIDE_PADDING);
    else
        sort_by_radix(rows, count, rows + count);
}

INLINE uint32_t *search(const Index *index, const Probes *probes, int lane, int dims, const float *periods,
                        uint32_t *start, Candidates *found) {
    Probe probe = {.index = index,
                   .filter = filter_for(index->grid, index->sorted.coarse, probes, lane, dims, periods != NULL),
                   .radius = probes->radius[lane],
                   .skip = (uint32_t)probes->skip[lane],
                   .kept = found->rows.items + found->rows.count};
    probe.start = start;
    for (int a = 0; a < dims; a++) probe.center.axis[a] = probes->center[a][lane];
    if (index->kind == INDEX_TREE)
        search_tree(&probe, dims, periods);
    else
        search_patches(&probe, dims, periods);
    found->tested += probe.filter.tested;
    return probe.kept;
}

INLINE bool crosses_edge(const Grid *grid, const Probes *probes, int lane, int dims) {
    bool crosses = false;
    for (int a = 0; a < dims; a++) {
        double center = probes->center[a][lane], reach = probes->radius[lane] + filter_margin(grid, a);
        crosses |= grid->space.wraps[a] && (center - reach < 0 || center + reach >= grid->space.size.axis[a]);
    }
    return crosses;
}

INLINE Status collect(const Index *index, const Probes *probes, int dims, Candidates *found) {
    const Grid *grid = index->grid;
    const float periods[3] = {filter_period(grid, 0), filter_period(grid, 1), filter_period(grid, 2)};
    uint32_t start = 0;
    for (uint64_t lanes = probes->lanes; lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctzll(lanes);
        TRY(ARRAY_RESERVE(found->rows, found->rows.count + 2 * (grid->count + (size_t)2 * WIDE_PADDING)));
        bool crosses = crosses_edge(grid, probes, lane, dims);
        found->crosses_edge |= crosses;
        candidates_close_lane(found, lane,
                              crosses ? search(index, probes, lane, dims, periods, &start, found)
                                      : search(index, probes, lane, dims, NULL, &start, found));
        put_in_order(found->rows.items + found->begin[lane], found->count[lane]);
    }
    return STATUS_OK;
}

Status WIDE_NAME(index_collect_indirect)(const Index *index, const Probes *probes, Candidates *found) {
    return index->grid->space.dims == 3 ? collect(index, probes, 3, found) : collect(index, probes, 2, found);
}
