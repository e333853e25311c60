/* Built a level at a time, so that the pool can share the nodes of each. */
#include "sim/index/tree.h"

#include <string.h>

enum { GRAIN = 4096 };

typedef struct {
    Tree *tree;
    const Grid *grid;
    const Points *points;
    uint32_t *rows;
    size_t first_node; /* of the level */
} Growing;

/* Moves bit i to bit 3i. */
static uint64_t spread_bits(uint64_t x) {
    x = (x | x << 32) & 0x001f00000000ffff;
    x = (x | x << 16) & 0x001f0000ff0000ff;
    x = (x | x << 8) & 0x100f00f00f00f00f;
    x = (x | x << 4) & 0x10c30c30c30c30c3;
    return (x | x << 2) & 0x1249249249249249;
}

static void find_codes(void *context, size_t begin, size_t end, int worker) {
    const Growing *job = context;
    for (size_t row = begin; row < end; row++) {
        uint64_t code = 0;
        for (int a = 0; a < job->grid->space.dims; a++)
            code |= spread_bits(tree_cell(job->tree, job->points->axis[a][row])) << a;
        job->tree->codes.items[row] = code;
        job->rows[row] = (uint32_t)row;
    }
}

/* A node arrives with its first place and its end in `starts`. */
static void split_node(const Growing *job, TreeNode *node) {
    const uint64_t *codes = job->tree->codes.items;
    uint32_t *rows = job->rows, *spare = job->tree->spare.items, begin = node->starts[0], end = node->starts[PACK];
    uint64_t differing = 0, code = codes[rows[begin]];
    for (int a = 0; a < job->grid->space.dims; a++)
        node->cell[a] = tree_cell(job->tree, job->points->axis[a][rows[begin]]);
    for (uint32_t at = begin; at < end; at++) differing |= codes[rows[at]] ^ code;
    node->level = (63 - __builtin_clzll(differing | 1)) / 3;

    int shift = node->level * 3;
    uint32_t next[PACK] = {0};
    for (uint32_t at = begin; at < end; at++) next[codes[rows[at]] >> shift & 7]++;
    for (int child = 0; child < PACK; child++) {
        node->occupied |= (unsigned)(next[child] > 0) << child;
        node->starts[child + 1] = node->starts[child] + next[child];
        next[child] = node->starts[child];
    }
    for (uint32_t at = begin; at < end; at++) spare[next[codes[rows[at]] >> shift & 7]++] = rows[at];
    memcpy(rows + begin, spare + begin, (end - begin) * sizeof *rows);
}

static void split_nodes(void *context, size_t begin, size_t end, int worker) {
    const Growing *job = context;
    for (size_t i = begin; i < end; i++) split_node(job, &job->tree->nodes.items[job->first_node + i]);
}

/* Points that share one smallest box stay a leaf, however many they are. */
static bool can_split(const Growing *job, uint32_t begin, uint32_t end) {
    const uint64_t *codes = job->tree->codes.items;
    for (uint32_t at = begin + 1; at < end; at++)
        if (codes[job->rows[at]] != codes[job->rows[begin]]) return true;
    return false;
}

static Status add_children(const Growing *job, size_t parent, uint32_t leaf_capacity) {
    Tree *tree = job->tree;
    for (int child = 0; child < PACK; child++) {
        TreeNode *node = &tree->nodes.items[parent];
        uint32_t begin = node->starts[child], end = node->starts[child + 1];
        if (end - begin <= leaf_capacity || !can_split(job, begin, end)) continue;
        node->children[child] = (uint32_t)tree->nodes.count;
        TRY(ARRAY_PUSH(tree->nodes, (TreeNode){.starts = {begin, [PACK] = end}, .parent = (uint32_t)parent}));
    }
    return STATUS_OK;
}

static Bounds leaf_bounds(const Growing *job, uint32_t begin, uint32_t end) {
    Bounds bounds = {0};
    for (int a = 0; a < job->grid->space.dims; a++) {
        double low = INFINITY, high = 0;
        for (uint32_t at = begin; at < end; at++) {
            low = MIN(low, job->points->axis[a][job->rows[at]]);
            high = MAX(high, job->points->axis[a][job->rows[at]]);
        }
        bounds.low.axis[a] = low;
        bounds.high.axis[a] = high;
    }
    return bounds;
}

static void bound_nodes(void *context, size_t begin, size_t end, int worker) {
    const Growing *job = context;
    TreeNode *nodes = job->tree->nodes.items;
    for (TreeNode *node = nodes + job->first_node + begin; node < nodes + job->first_node + end; node++) {
        node->bounds = (Bounds){.low = job->grid->space.size};
        for (unsigned left = node->occupied; left; left &= left - 1) {
            int child = __builtin_ctz(left);
            Bounds box = node->children[child] ? nodes[node->children[child]].bounds
                                               : leaf_bounds(job, node->starts[child], node->starts[child + 1]);
            Vec extent = vec_sub(box.high, box.low);
            pack_box(&node->boxes, child, job->grid, vec_add_scaled(box.low, extent, 0.5), extent);
            node->bounds = bounds_union(node->bounds, box);
        }
    }
}

static void run_level(Growing *job, size_t first, size_t end, Job *work, Pool *pool) {
    job->first_node = first;
    pool_run(pool, end - first, (end - first) / (job->points->count / GRAIN + 1) + 1, work, job);
}

Status tree_build(Tree *tree, const Grid *grid, const Points *points, uint32_t leaf_capacity, uint32_t *rows,
                  Pool *pool) {
    Vec size = grid->space.size;
    tree->per_length = (1 << TREE_LEVELS) / MAX(MAX(size.x, size.y), size.z);
    tree->nodes.count = 0;
    if (!points->count) return STATUS_OK;
    TRY(ARRAY_RESERVE(tree->codes, points->count));
    TRY(ARRAY_RESERVE(tree->spare, points->count));
    TRY(ARRAY_PUSH(tree->nodes, (TreeNode){.starts[PACK] = (uint32_t)points->count}));
    Growing job = {tree, grid, points};
    job.rows = rows;
    pool_run(pool, points->count, GRAIN, find_codes, &job);

    size_t firsts[TREE_LEVELS + 2] = {0}; /* the first node at each depth */
    int depth = 0;
    for (; firsts[depth] < tree->nodes.count; depth++) {
        firsts[depth + 1] = tree->nodes.count;
        run_level(&job, firsts[depth], firsts[depth + 1], split_nodes, pool);
        for (size_t i = firsts[depth]; i < firsts[depth + 1]; i++) TRY(add_children(&job, i, leaf_capacity));
    }
    while (depth-- > 0) run_level(&job, firsts[depth], firsts[depth + 1], bound_nodes, pool);
    return STATUS_OK;
}

Bounds tree_child_box(const Tree *tree, const TreeNode *node, int child, int dims) {
    double width = (1 << node->level) / tree->per_length;
    Bounds box = {0};
    for (int a = 0; a < dims; a++) {
        uint32_t cell = (node->cell[a] >> node->level & ~1U) | ((uint32_t)child >> a & 1);
        box.low.axis[a] = cell * width;
        box.high.axis[a] = (cell + 1) * width;
    }
    return box;
}

void tree_free(Tree *tree) {
    ARRAY_FREE(tree->nodes);
    ARRAY_FREE(tree->codes);
    ARRAY_FREE(tree->spare);
}
