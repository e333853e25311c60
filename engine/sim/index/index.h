/* The six spatial indexes that rules can search, behind one interface.
 *
 * Whichever is chosen, the grid sorts the rows first, so that neighbours lie together in memory. Every index then gives
 * what it finds in order of row. So all give the same neighbours in the same order, and none ever changes a run. */
#pragma once
#include "sim/index/tile_index.h"
#include "sim/index/tree.h"

typedef enum {
    INDEX_BRUTE,
    INDEX_GRID,
    INDEX_TILES,
    INDEX_TREE,
    INDEX_DBSCAN,
    INDEX_DBSCAN_GRID,
    INDEX_KINDS
} IndexKind;

extern const char *const INDEX_NAMES[INDEX_KINDS];

/* An unknown name is STATUS_USAGE, with a message that lists the valid ones. */
Status index_kind_named(const char *name, IndexKind *kind);

enum { INDEX_LEAF_CAPACITY = 64, INDEX_MAX_TILES = 50000000 };

typedef struct {
    IndexKind kind;
    uint32_t leaf_capacity; /* of the tree */
} IndexChoice;

/* What a step's rules cost. It is for people to look at: the pairs depend on the index, and the time on the machine. */
typedef struct {
    uint64_t pairs;
    double began, seconds;
} IndexWork;

typedef struct {
    IndexKind kind;
    const Grid *grid; /* NULL until it is built */
    Points points;
    IndexRows sorted;
    TileIndex patches; /* for brute, tiles, dbscan and dbscan-grid */
    Tree tree;
} Index;

/* `points` are the grid's, in its order, as clusters_find wants them. Both must last while the index is searched.
 * Too many tiles are an error if the grid's cell is the radius that rules search with, and are widened otherwise. */
Status index_build(Index *index, IndexChoice choice, const Grid *grid, const Points *points, bool cell_is_radius,
                   Pool *pool);
void index_free(Index *index);

WIDE_DECLARE(Status, index_collect_indirect, const Index *index, const Probes *probes, Candidates *found);

/* As grid_collect. */
static inline Status index_collect(const Index *index, const Probes *probes, Candidates *found) {
    return index->kind == INDEX_GRID ? WIDEST_CALL(grid_collect)(index->grid, probes, found)
                                     : WIDE_CALL(index_collect_indirect)(index, probes, found);
}

/* The same for one probe, into an emptied list. */
Status index_collect_one(const Index *index, Vec center, double radius, uint32_t skip, Candidates *found);

/* Draws the index as it was last built, as lines, until `line` returns false. Between steps too. */
typedef bool IndexLine(void *context, Vec from, Vec to);
void index_outline(const Index *index, IndexLine *line, void *context);
