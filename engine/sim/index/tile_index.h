/* Patches of plain tiles, which make four of the indexes:
 *
 *                            one tile each    a tile for each cell
 *   one patch for the world  brute            tiles
 *   one for each cluster     dbscan           dbscan-grid                                                            */
#pragma once
#include "sim/index/index_rows.h"
#include "sim/query/clusters.h"

/* A cluster that lies across a wrapping edge is measured with the world turned half way round, by `shift`. */
typedef struct {
    Vec shift;
    Bounds bounds; /* shifted, as are the axes */
    GridAxis axes[3];
    uint32_t first_tile, tiles, members;
} Patch;

typedef struct {
    ARRAY(Patch) list;
    ARRAY(BoxPack) boxes; /* of the clusters */
    Rows tile_of_row, starts;
    size_t tiles;
    Clusters clusters;
    ARRAY(Bounds) turned; /* each cluster's bounds with every wrapping axis shifted */
} TileIndex;

static inline double patch_coordinate(const Patch *patch, const Space *space, int a, double x) {
    x += patch->shift.axis[a];
    return patch->shift.axis[a] > 0 && x >= space->size.axis[a] ? x - space->size.axis[a] : x;
}

/* How many tiles of this width cover the bounds. */
double tile_index_tiles_over(const Space *space, Bounds bounds, double width);

/* A width of infinity gives each patch one tile. */
Status tile_index_cover_world(TileIndex *patches, const Grid *grid, double width);
Status tile_index_cover_clusters(TileIndex *patches, const Grid *grid, const Points *points, double width, Pool *pool);

/* Then sorts the rows by tile. */
Status tile_index_sort(TileIndex *patches, const Grid *grid, const Points *points, uint32_t *rows, Pool *pool);
void tile_index_free(TileIndex *patches);
