/* A tree of bounding boxes over numbered items. Each branch halves its items, so the tree's shape follows from their
 * count, and its depth is their logarithm. */
#pragma once
#include "sim/space.h"

#include <stdint.h>

enum { BOX_TREE_DEEPEST = 40 };

typedef struct {
    Bounds bounds;
    uint32_t first, count; /* of a leaf's entries in `order`; a branch has no count, and `first` is its second child */
    uint32_t live;         /* items below it that have not been retired */
    int axis;
} BoxNode;

/* All zeros is an empty one. */
typedef struct {
    ARRAY(BoxNode) nodes;
    ARRAY(uint32_t) order;
} BoxTree;

/* Replaces what the tree held. After a failure it is empty. */
Status box_tree_build(BoxTree *tree, const Bounds *bounds, size_t count);
void box_tree_free(BoxTree *tree);

/* For the item at this place in `order`. Searches pass by a node whose items are all retired. */
void box_tree_retire(BoxTree *tree, uint32_t place);

/* Goes through the items whose boxes meet `box` in x and y, and a few beside them, in no set order. */
typedef struct {
    const BoxTree *tree;
    Bounds box;
    uint32_t at, end, waiting[BOX_TREE_DEEPEST];
    int count;
} BoxSearch;

static inline BoxSearch box_search(const BoxTree *tree, Bounds box) {
    return (BoxSearch){tree, box, .count = tree->nodes.count > 0};
}
bool box_search_next(BoxSearch *search, uint32_t *item);

static inline Bounds bounds_between(Vec a, Vec b) { return bounds_union((Bounds){a, a}, (Bounds){b, b}); }

static inline bool bounds_meet_flat(Bounds a, Bounds b) {
    return a.low.x <= b.high.x && b.low.x <= a.high.x && a.low.y <= b.high.y && b.low.y <= a.high.y;
}
