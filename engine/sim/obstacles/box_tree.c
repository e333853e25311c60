#include "sim/obstacles/box_tree.h"

#define GOLDEN_SHARE 0x9e3779b9U /* of 2^32 */

enum { LEAF = 3 };

static double middle_of(Bounds bounds, int axis) {
    return MAX(bounds.low.axis[axis], -1e30) + MIN(bounds.high.axis[axis], 1e30);
}

/* Quickselect: afterwards none before `rank` is further along the axis than any from there on. The pivot is scattered,
 * because the middle one of a circle's sides is the worst there is. */
static void split_at(uint32_t *order, ptrdiff_t count, ptrdiff_t rank, const Bounds *bounds, int axis) {
    uint32_t scatter = 0;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        scatter += GOLDEN_SHARE;
        double pivot = middle_of(bounds[order[low + (ptrdiff_t)((uint64_t)(high - low) * scatter >> 32)]], axis);
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (middle_of(bounds[order[left]], axis) < pivot) left++;
            while (middle_of(bounds[order[right]], axis) > pivot) right--;
            if (left > right) break;
            uint32_t moved = order[left];
            order[left++] = order[right];
            order[right--] = moved;
        }
        if (right < rank) low = left;
        if (rank < left) high = right;
    }
}

static void grow(BoxTree *tree, const Bounds *bounds, uint32_t first, uint32_t count) {
    uint32_t *order = tree->order.items + first;
    BoxNode *node = &tree->nodes.items[tree->nodes.count++];
    *node = (BoxNode){bounds[order[0]], first, count, count};
    Bounds middles = {vec(INFINITY, INFINITY, INFINITY), vec(-INFINITY, -INFINITY, -INFINITY)};
    for (uint32_t i = 0; i < count; i++) {
        Bounds own = bounds[order[i]];
        Vec middle = vec(middle_of(own, 0), middle_of(own, 1), middle_of(own, 2));
        node->bounds = bounds_union(node->bounds, own);
        middles = bounds_union(middles, (Bounds){middle, middle});
    }
    if (count <= LEAF) return;
    Vec spread = vec_sub(middles.high, middles.low);
    node->axis = spread.x >= spread.y ? 0 : 1;
    /* Pieces with no floor have no useful middle in z. */
    if (spread.z > spread.axis[node->axis] && node->bounds.low.z > -INFINITY) node->axis = 2;
    split_at(order, count, count / 2, bounds, node->axis);
    grow(tree, bounds, first, count / 2);
    node->first = (uint32_t)tree->nodes.count;
    node->count = 0;
    grow(tree, bounds, first + count / 2, count - count / 2);
}

Status box_tree_build(BoxTree *tree, const Bounds *bounds, size_t count) {
    tree->nodes.count = tree->order.count = 0;
    TRY(ARRAY_RESERVE(tree->order, count));
    TRY(ARRAY_RESERVE(tree->nodes, count));
    for (size_t i = 0; i < count; i++) tree->order.items[i] = (uint32_t)i;
    tree->order.count = count;
    if (count) grow(tree, bounds, 0, (uint32_t)count);
    return STATUS_OK;
}

void box_tree_free(BoxTree *tree) {
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->order);
}

void box_tree_retire(BoxTree *tree, uint32_t place) {
    BoxNode *node = tree->nodes.items;
    for (uint32_t count = (uint32_t)tree->order.count; !node->count;) {
        uint32_t half = count / 2;
        node->live--;
        node = place < half ? node + 1 : tree->nodes.items + node->first;
        count = place < half ? half : count - half;
        if (place >= half) place -= half;
    }
    node->live--;
}

bool box_search_next(BoxSearch *search, uint32_t *item) {
    while (search->at == search->end) {
        if (!search->count) return false;
        uint32_t index = search->waiting[--search->count];
        const BoxNode *node = &search->tree->nodes.items[index];
        if (!node->live || !bounds_meet_flat(node->bounds, search->box)) continue;
        search->at = node->first;
        search->end = node->first + node->count;
        if (node->count) continue;
        search->waiting[search->count++] = node->first;
        search->waiting[search->count++] = index + 1;
    }
    *item = search->tree->order.items[search->at++];
    return true;
}
