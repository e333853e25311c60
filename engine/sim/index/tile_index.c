#include "sim/index/tile_index.h"

#include "sim/index/bucket_sort.h"

enum {
    GRAIN = 4096,
    FEW_MEMBERS = 48,      /* a filter goes through this many faster than it finds their tiles */
    TILES_PER_MEMBER = 16, /* a long, slanting cluster has a huge box, and gets wider tiles */
};

static double lay_tiles(GridAxis axes[3], const Space *space, Bounds bounds, double width) {
    for (int a = 0; a < 3; a++) axes[a] = grid_axis(space, a, 1 / width, bounds.low.axis[a], bounds.high.axis[a]);
    return (double)axes[0].size * axes[1].size * axes[2].size;
}

double tile_index_tiles_over(const Space *space, Bounds bounds, double width) {
    GridAxis axes[3];
    return lay_tiles(axes, space, bounds, width);
}

static void tile_patch(TileIndex *patches, Patch *patch, const Space *space, double width, double most) {
    double tiles;
    while ((tiles = lay_tiles(patch->axes, space, patch->bounds, width)) > most) width *= 2;
    patch->tiles = (uint32_t)tiles;
    patch->first_tile = (uint32_t)patches->tiles;
    patches->tiles += patch->tiles;
}

Status tile_index_cover_world(TileIndex *patches, const Grid *grid, double width) {
    patches->list.count = patches->tiles = 0;
    TRY(ARRAY_PUSH(patches->list, (Patch){.bounds.high = grid->space.size}));
    tile_patch(patches, patches->list.items, &grid->space, width, INFINITY);
    return STATUS_OK;
}

static void widen(Bounds *bounds, int a, double x) {
    bounds->low.axis[a] = MIN(bounds->low.axis[a], x);
    bounds->high.axis[a] = MAX(bounds->high.axis[a], x);
}

static void measure_clusters(TileIndex *patches, const Space *space, const Points *points, const Patch *turn) {
    const uint32_t *labels = patches->clusters.labels.items;
    for (size_t i = 0; i < patches->list.count; i++) {
        patches->list.items[i] = (Patch){.bounds.low = space->size};
        patches->turned.items[i] = (Bounds){.low = space->size};
    }
    for (size_t row = 0; row < points->count; row++) {
        Patch *patch = &patches->list.items[labels[row]];
        patch->members++;
        for (int a = 0; a < space->dims; a++) {
            double x = points->axis[a][row];
            widen(&patch->bounds, a, x);
            if (space->wraps[a]) widen(&patches->turned.items[labels[row]], a, patch_coordinate(turn, space, a, x));
        }
    }
}

static void turn_if_narrower(Patch *patch, const Space *space, const Patch *turn, Bounds turned) {
    Vec plain = vec_sub(patch->bounds.high, patch->bounds.low), extent = vec_sub(turned.high, turned.low);
    for (int a = 0; a < space->dims; a++) {
        if (!space->wraps[a] || plain.axis[a] <= turn->shift.axis[a] || extent.axis[a] >= plain.axis[a]) continue;
        patch->shift.axis[a] = turn->shift.axis[a];
        patch->bounds.low.axis[a] = turned.low.axis[a];
        patch->bounds.high.axis[a] = turned.high.axis[a];
    }
}

Status tile_index_cover_clusters(TileIndex *patches, const Grid *grid, const Points *points, double width, Pool *pool) {
    const Space *space = &grid->space;
    const Patch turn = {.shift = vec_scale(space->size, 0.5)};
    patches->list.count = patches->tiles = 0;
    TRY(clusters_find(&patches->clusters, grid, points, grid->cell, 1, pool, NULL));
    size_t count = patches->clusters.count;
    TRY(ARRAY_RESERVE(patches->list, count));
    TRY(ARRAY_RESERVE(patches->turned, count));
    TRY(ARRAY_RESERVE(patches->boxes, count / PACK + 1));
    patches->boxes.items[count / PACK] = (BoxPack){0};
    patches->list.count = count;
    measure_clusters(patches, space, points, &turn);
    for (size_t i = 0; i < count; i++) {
        Patch *patch = &patches->list.items[i];
        turn_if_narrower(patch, space, &turn, patches->turned.items[i]);
        Vec extent = vec_sub(patch->bounds.high, patch->bounds.low);
        Vec middle = vec_sub(vec_add_scaled(patch->bounds.low, extent, 0.5), patch->shift);
        pack_box(&patches->boxes.items[i / PACK], (int)(i % PACK), grid, space_place(space, middle), extent);
        tile_patch(patches, patch, space, patch->members > FEW_MEMBERS ? width : INFINITY,
                   (double)patch->members * TILES_PER_MEMBER);
    }
    return STATUS_OK;
}

typedef struct {
    TileIndex *patches;
    const Space *space;
    const Points *points;
} TileSort;

static void find_tiles(void *context, size_t begin, size_t end, int worker) {
    const TileSort *job = context;
    const TileIndex *patches = job->patches;
    for (size_t row = begin; row < end; row++) {
        const Patch *patch = &patches->list.items[patches->list.count > 1 ? patches->clusters.labels.items[row] : 0];
        int32_t tile = 0;
        for (int a = patch->tiles > 1 ? job->space->dims : 0; a-- > 0;) {
            double x = patch_coordinate(patch, job->space, a, job->points->axis[a][row]);
            tile = tile * patch->axes[a].size + grid_cell_along(&patch->axes[a], x);
        }
        patches->tile_of_row.items[row] = patch->first_tile + (uint32_t)tile;
    }
}

Status tile_index_sort(TileIndex *patches, const Grid *grid, const Points *points, uint32_t *rows, Pool *pool) {
    TRY(ARRAY_RESERVE(patches->tile_of_row, points->count));
    TRY(ARRAY_RESERVE(patches->starts, patches->tiles + 1));
    pool_run(pool, points->count, GRAIN, find_tiles, &(TileSort){patches, &grid->space, points});
    BucketSort sort = {patches->tile_of_row.items, points->count, patches->tiles, patches->starts.items};
    sort.order = rows;
    bucket_sort(&sort, pool);
    return STATUS_OK;
}

void tile_index_free(TileIndex *patches) {
    ARRAY_FREE(patches->list);
    ARRAY_FREE(patches->boxes);
    ARRAY_FREE(patches->tile_of_row);
    ARRAY_FREE(patches->starts);
    ARRAY_FREE(patches->turned);
    clusters_free(&patches->clusters);
}
