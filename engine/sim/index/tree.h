/* A quadtree, or in 3D an octree, over the square or cube that holds the world. A box with more points than the leaf
 * capacity splits at its middle. Levels at which all of its points would fall into one child are passed over, and a box
 * 2^-21 of the world wide never splits. So there are fewer nodes than points, however the points lie. */
#pragma once
#include "sim/index/index_rows.h"

enum { TREE_LEVELS = 21 };

typedef struct {
    BoxPack boxes;             /* tight round each child's points */
    uint32_t starts[PACK + 1]; /* of each child's places */
    uint32_t children[PACK];   /* each child's node; 0 for a leaf */
    unsigned occupied;         /* a bit for each child that has points */
    int level;                 /* each child is 2^level of the smallest boxes wide */
    uint32_t cell[3];          /* the smallest box that one of its points is in */
    uint32_t parent;
    Bounds bounds;
} TreeNode;

typedef struct {
    ARRAY(TreeNode) nodes; /* the root first; none without points */
    double per_length;     /* how many of the smallest boxes lie along a unit of length */
    ARRAY(uint64_t) codes; /* of each row: the bits of its smallest box's coordinates, interleaved */
    Rows spare;
} Tree;

static inline uint32_t tree_cell(const Tree *tree, double x) {
    return (uint32_t)MIN(MAX(x * tree->per_length, 0), (1 << TREE_LEVELS) - 1);
}

/* Sorts the rows by leaf. */
Status tree_build(Tree *tree, const Grid *grid, const Points *points, uint32_t leaf_capacity, uint32_t *rows,
                  Pool *pool);
void tree_free(Tree *tree);

/* The whole square or cube of a node's child. */
Bounds tree_child_box(const Tree *tree, const TreeNode *node, int child, int dims);
