#include "sim/query/kd_tree.h"

#include "base/random.h"

#include <assert.h>

enum { LEAF_ROWS = 12 };

/* Hoare's selection: leaves no greater key before place `nth`, and no lesser one after it. */
static void select_nth(uint32_t *rows, const double *keys, int64_t low, int64_t high, int64_t nth) {
    for (uint64_t round = 1; low < high; round++) {
        double pivot = keys[rows[low + (int64_t)(hash_combine((uint64_t)nth, round) % (uint64_t)(high - low + 1))]];
        int64_t left = low, right = high;
        while (left <= right) {
            while (keys[rows[left]] < pivot) left++;
            while (keys[rows[right]] > pivot) right--;
            if (left > right) break;
            uint32_t row = rows[left];
            rows[left++] = rows[right];
            rows[right--] = row;
        }
        if (nth > right) low = left;
        if (nth < left) high = right;
    }
}

static Status add_node(KdTree *tree, int dims, const Points *points, uint32_t begin, uint32_t end) {
    assert(begin < end);
    Vec first = points_at(points, dims, tree->rows.items[begin]);
    KdNode node = {{first, first}, INFINITY, begin, end};
    for (uint32_t at = begin; at < end; at++) {
        Vec pos = points_at(points, dims, tree->rows.items[at]);
        node.box = bounds_union(node.box, (Bounds){pos, pos});
        node.least_id = MIN(node.least_id, points->ids[tree->rows.items[at]]);
    }
    size_t index = tree->nodes.count;
    TRY(ARRAY_PUSH(tree->nodes, node));
    if (end - begin <= LEAF_ROWS) return STATUS_OK;

    Vec extent = vec_sub(node.box.high, node.box.low);
    int longest = 0;
    for (int a = 1; a < dims; a++)
        if (extent.axis[a] > extent.axis[longest]) longest = a;
    /* Rows on one point are ranked by id alone, so they are split by it. */
    const double *keys = extent.axis[longest] > 0 ? points->axis[longest] : points->ids;
    uint32_t middle = begin + (end - begin) / 2;
    select_nth(tree->rows.items, keys, begin, end - 1, middle);
    TRY(add_node(tree, dims, points, begin, middle));
    tree->nodes.items[index].right = (uint32_t)tree->nodes.count;
    return add_node(tree, dims, points, middle, end);
}

Status kd_tree_build(KdTree *tree, const Space *space, const Points *points) {
    tree->nodes.count = 0;
    return tree->rows.count ? add_node(tree, space->dims, points, 0, (uint32_t)tree->rows.count) : STATUS_OK;
}

void kd_tree_free(KdTree *tree) {
    ARRAY_FREE(tree->rows);
    ARRAY_FREE(tree->nodes);
}

/* Along an axis, a gap grows from 0 up to half a wrapping world and shrinks again. So its extremes lie at the box's
 * sides, unless the box spans one of those two places. */
double bounds_least_square(const Space *space, const Bounds *box, Vec from) {
    Vec low = space_gap(space, from, box->low), high = space_gap(space, from, box->high), gap = {0};
    for (int a = 0; a < space->dims; a++)
        if (from.axis[a] < box->low.axis[a] || from.axis[a] > box->high.axis[a])
            gap.axis[a] = MIN(fabs(low.axis[a]), fabs(high.axis[a]));
    return vec_dot(gap, gap);
}

double bounds_greatest_square(const Space *space, const Bounds *box, Vec from) {
    Vec gap = {0};
    for (int a = 0; a < space->dims; a++) {
        double low = box->low.axis[a] - from.axis[a], high = box->high.axis[a] - from.axis[a];
        double size = space->size.axis[a], half = size / 2;
        if (!space->wraps[a])
            gap.axis[a] = MAX(fabs(low), fabs(high));
        else if ((low <= half && half <= high) || (low <= -half && -half <= high))
            gap.axis[a] = half;
        else
            gap.axis[a] = MAX(fabs(wrap_gap(low, size)), fabs(wrap_gap(high, size)));
    }
    return vec_dot(gap, gap);
}

typedef struct {
    const KdTree *tree;
    Ranking *ranking;
    KdFilter *admits;
    void *context;
} Walk;

/* No row of the node ranks before this. */
static Nearness best_nearness(const Ranking *ranking, const KdNode *node) {
    return (Nearness){sqrt(bounds_least_square(ranking->space, &node->box, ranking->center)), node->least_id};
}

static void raise_least_id(KdNode *node, double least_id) {
    if (least_id > node->least_id) node->least_id = least_id;
}

static void rank_leaf(const Walk *walk, KdNode *node) {
    double least_id = INFINITY;
    for (uint32_t at = node->begin; at < node->end; at++) {
        uint32_t row = walk->tree->rows.items[at];
        KdVerdict verdict = walk->admits ? walk->admits(walk->context, row) : KD_OFFER;
        if (verdict == KD_OFFER) ranking_offer(walk->ranking, row);
        if (verdict != KD_GONE) least_id = MIN(least_id, walk->ranking->points.ids[row]);
    }
    raise_least_id(node, least_id);
}

static void rank_node(const Walk *walk, KdNode *node, Nearness best) {
    if (node->least_id == INFINITY || !is_nearer(best, walk->ranking->limit)) return;
    if (!node->right) {
        rank_leaf(walk, node);
        return;
    }
    KdNode *children[2] = {node + 1, &walk->tree->nodes.items[node->right]};
    Nearness ranks[2] = {best_nearness(walk->ranking, children[0]), best_nearness(walk->ranking, children[1])};
    int nearer = is_nearer(ranks[1], ranks[0]);
    rank_node(walk, children[nearer], ranks[nearer]);
    rank_node(walk, children[!nearer], ranks[!nearer]);
    raise_least_id(node, MIN(children[0]->least_id, children[1]->least_id));
}

void kd_tree_rank(const KdTree *tree, Ranking *ranking, KdFilter *admits, void *context) {
    KdNode *root = tree->nodes.items;
    if (tree->nodes.count) rank_node(&(Walk){tree, ranking, admits, context}, root, best_nearness(ranking, root));
}
