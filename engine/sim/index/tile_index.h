/* Patches of plain tiles, which make four of the indexes:
 *
 *                            one tile each    a tile for each cell
 *   one patch for the world  brute            tiles
 *   one for each cluster     dbscan           dbscan-grid                                                            */
#pragma once
#include "sim/query/clusters.h"
#include "sim/index/index_rows.h"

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
} Patches;

static inline double patch_coordinate(const Patch *patch, const Space *space, int a, double x) {
    x += patch->shift.axis[a];
    return patch->shift.axis[a] > 0 && x >= space->size.axis[a] ? x - space->size.axis[a] : x;
}

/* How many tiles of this width cover the bounds. */
double patches_tiles_over(const Space *space, Bounds bounds, double width);

/* A width of infinity gives each patch one tile. */
Status patches_cover_world(Patches *patches, const Grid *grid, double width);
Status patches_cover_clusters(Patches *patches, const Grid *grid, const Points *points, double width, Pool *pool);

/* Then sorts the rows by tile. */
Status patches_shelve(Patches *patches, const Grid *grid, const Points *points, uint32_t *rows, Pool *pool);
void patches_free(Patches *patches);
