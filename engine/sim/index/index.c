#include "sim/index/index.h"

#include <stdio.h>
#include <string.h>

enum { GRAIN = 8192 };

const char *const INDEX_NAMES[INDEX_KINDS] = {"brute", "grid", "tiles", "tree", "dbscan", "dbscan-grid"};

Status index_kind_named(const char *name, IndexKind *kind) {
    char choices[MESSAGE_SIZE / 4] = "";
    for (int i = 0, used = 0; i < INDEX_KINDS; i++) {
        if (strcmp(name, INDEX_NAMES[i]) == 0) {
            *kind = (IndexKind)i;
            return STATUS_OK;
        }
        used += snprintf(choices + used, sizeof choices - (size_t)used, "%s%s", i ? ", " : "", INDEX_NAMES[i]);
    }
    return FAIL(STATUS_USAGE, "there is no index '%.200s'. Choose from: %s.", name, choices);
}

static Status cover_with_tiles(TileIndex *patches, const Grid *grid, bool cell_is_radius) {
    double width = grid->cell, tiles;
    Bounds world = {.high = grid->space.size};
    /* A guessed cell is no reason to spend more on empty tiles than on the agents. */
    double most = cell_is_radius ? INDEX_MAX_TILES : MIN((double)grid->count * 16 + 64, INDEX_MAX_TILES);
    while ((tiles = tile_index_tiles_over(&grid->space, world, width)) > most && !cell_is_radius) width *= 2;
    if (tiles > most) return FAIL_AS(STATUS_ERROR, "limit/tiles", tiles, width, INDEX_MAX_TILES);
    return tile_index_cover_world(patches, grid, width);
}

static Status arrange(Index *index, IndexChoice choice, const Grid *grid, bool cell_is_radius, Pool *pool) {
    TileIndex *patches = &index->patches;
    uint32_t *rows = index->sorted.rows.items;
    switch (choice.kind) {
    case INDEX_TREE: return tree_build(&index->tree, grid, &index->points, choice.leaf_capacity, rows, pool);
    case INDEX_TILES: TRY(cover_with_tiles(patches, grid, cell_is_radius)); break;
    case INDEX_DBSCAN: TRY(tile_index_cover_clusters(patches, grid, &index->points, INFINITY, pool)); break;
    case INDEX_DBSCAN_GRID: TRY(tile_index_cover_clusters(patches, grid, &index->points, grid->cell, pool)); break;
    default: TRY(tile_index_cover_world(patches, grid, INFINITY));
    }
    return tile_index_sort(patches, grid, &index->points, rows, pool);
}

static void fill_index_rows(void *context, size_t begin, size_t end, int worker) {
    const Index *index = context;
    const uint32_t *rows = index->sorted.rows.items;
    for (int a = 0; a < index->grid->space.dims; a++) {
        float *coarse = index->sorted.coarse[a].items;
        const float *by_row = index->grid->coarse[a].items;
        for (size_t at = begin; at < end; at++) coarse[at] = by_row[rows[at]];
    }
}

Status index_build(Index *index, IndexChoice choice, const Grid *grid, const Points *points, bool cell_is_radius,
                   Pool *pool) {
    index->kind = choice.kind;
    index->points = *points;
    index->grid = choice.kind == INDEX_GRID ? grid : NULL;
    if (choice.kind == INDEX_GRID) return STATUS_OK;
    IndexRows *sorted = &index->sorted;
    TRY(ARRAY_RESERVE(sorted->rows, points->count + (size_t)2 * WIDE_PADDING));
    memset(sorted->rows.items + points->count, 0, sizeof(uint32_t) * 2 * WIDE_PADDING);
    for (int a = 0; a < grid->space.dims; a++) TRY(coarse_fit(&sorted->coarse[a], points->count));
    TRY(arrange(index, choice, grid, cell_is_radius, pool));
    index->grid = grid;
    pool_run(pool, points->count, GRAIN, fill_index_rows, index);
    return STATUS_OK;
}

void index_free(Index *index) {
    ARRAY_FREE(index->sorted.rows);
    for (int a = 0; a < 3; a++) ARRAY_FREE(index->sorted.coarse[a]);
    tile_index_free(&index->patches);
    tree_free(&index->tree);
}

Status index_collect_one(const Index *index, Vec center, double radius, uint32_t skip, Candidates *found) {
    OneProbe one;
    Probes probes = one_probe(&one, center, radius, skip);
    found->rows.count = 0;
    /* Not AVX-512: on older Xeons it would lower the clock rate for the interpreted Lua between two searches. */
    if (index->kind == INDEX_GRID) return WIDE_CALL(grid_collect)(index->grid, &probes, found);
    return index_collect(index, &probes, found);
}
