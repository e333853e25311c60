/* Workers join clusters in a shared forest. A parent is always a lower row, so each root is its cluster's first row. */
#include "sim/query/clusters.h"

#include "base/maths.h"

#include <assert.h>

enum { GRAIN = 8 * PROBE_LANES, PACKED = 64 /* points to a bucket */ };

typedef struct Clustering {
    Clusters *clusters;
    const Grid *grid;
    const Points *points;
    double radius, square_limit;
    size_t least;
    void (*visit)(const struct Clustering *job, uint32_t row, const uint32_t *near, uint32_t count);
    CancelFlag *cancel;
    atomic_bool failed;
} Clustering;

static double square_distance(const Clustering *job, uint32_t from, uint32_t to) {
    int dims = job->grid->space.dims;
    Vec gap = space_gap(&job->grid->space, points_at(job->points, dims, from), points_at(job->points, dims, to));
    return vec_dot(gap, gap);
}

static uint32_t parent_of(const Clusters *clusters, uint32_t row) {
    return atomic_load_explicit(&clusters->parents.items[row], memory_order_relaxed);
}

/* Shortens the path as it goes. Whatever another worker writes meanwhile is an ancestor too. */
static uint32_t root_of(const Clusters *clusters, uint32_t row) {
    for (uint32_t parent; (parent = parent_of(clusters, row)) != row;) {
        uint32_t above = parent_of(clusters, parent);
        assert(above <= parent && parent < row);
        if (above != parent) atomic_store_explicit(&clusters->parents.items[row], above, memory_order_relaxed);
        row = above;
    }
    return row;
}

/* Returns the root that both then have. */
static uint32_t join(const Clusters *clusters, uint32_t a, uint32_t b) {
    for (;;) {
        a = root_of(clusters, a);
        b = root_of(clusters, b);
        uint32_t low = MIN(a, b), high = MAX(a, b);
        if (low == high || atomic_compare_exchange_weak(&clusters->parents.items[high], &high, low)) return low;
    }
}

static void mark_core(const Clustering *job, uint32_t row, const uint32_t *near, uint32_t count) {
    size_t within = 1;
    for (uint32_t i = 0; i < count && within < job->least; i++)
        within += square_distance(job, row, near[i]) <= job->square_limit;
    job->clusters->cores.items[row] = within >= job->least;
}

static uint32_t nearest_core(const Clustering *job, uint32_t row, const uint32_t *near, uint32_t count) {
    const double *ids = job->points->ids;
    uint32_t nearest = NO_ROW;
    double least = job->radius;
    for (uint32_t i = 0; i < count; i++) {
        double distance = job->clusters->cores.items[near[i]] ? sqrt(square_distance(job, row, near[i])) : NAN;
        if (distance < least || (distance == least && (nearest == NO_ROW || ids[near[i]] < ids[nearest]))) {
            least = distance;
            nearest = near[i];
        }
    }
    return nearest;
}

/* Until the clusters are numbered, the label of a point that is no core holds the core row that it follows. */
static void link_row(const Clustering *job, uint32_t row, const uint32_t *near, uint32_t count) {
    const Clusters *clusters = job->clusters;
    if (!clusters->cores.items[row]) {
        clusters->labels.items[row] = nearest_core(job, row, near, count);
        return;
    }
    uint32_t root = row;
    for (uint32_t i = 0; i < count && near[i] < row; i++)
        if (parent_of(clusters, near[i]) != root && clusters->cores.items[near[i]] &&
            root_of(clusters, near[i]) != root && square_distance(job, row, near[i]) <= job->square_limit)
            root = join(clusters, root, near[i]);
}

static bool given_up(const Clustering *job) { return job->cancel && cancel_requested(job->cancel); }

static void visit_rows(void *context, size_t begin, size_t end, int worker) {
    Clustering *job = context;
    /* A copy, so that workers write to no shared cache line. */
    Candidates found = {.rows = job->clusters->scratch.items[worker].rows};
    double radii[PROBE_LANES];
    LaneRow skip[PROBE_LANES];
    for (size_t first = begin; first < end && !job->failed && !given_up(job); first += PROBE_LANES) {
        size_t lanes = MIN(end - first, PROBE_LANES);
        Probes probes = {~(uint64_t)0 >> (PROBE_LANES - lanes), .radius = radii, .skip = skip};
        for (int a = 0; a < job->grid->space.dims; a++) probes.center[a] = job->points->axis[a] + first;
        for (size_t lane = 0; lane < PROBE_LANES; lane++) {
            radii[lane] = job->radius;
            skip[lane] = (LaneRow)(first + lane);
        }
        found.rows.count = 0;
        if (WIDEST_CALL(grid_collect)(job->grid, &probes, &found) != STATUS_OK) {
            job->failed = true;
            break;
        }
        for (size_t lane = 0; lane < lanes; lane++)
            job->visit(job, (uint32_t)(first + lane), found.rows.items + found.begin[lane], found.count[lane]);
    }
    job->clusters->scratch.items[worker].rows = found.rows;
}

/* Where points are packed tight, listing each one's neighbours would take the square of their number. A tree counts
 * and joins a whole box of them at once. */

static Vec position_of(const Clustering *job, uint32_t row) {
    return points_at(job->points, job->grid->space.dims, row);
}

/* Stops once it has found enough. */
static size_t count_within(const Clustering *job, uint32_t row, uint32_t index, size_t enough) {
    const KdTree *tree = &job->clusters->tree;
    const KdNode *node = &tree->nodes.items[index];
    Vec pos = position_of(job, row);
    if (bounds_least_square(&job->grid->space, &node->box, pos) > job->square_limit) return 0;
    if (bounds_greatest_square(&job->grid->space, &node->box, pos) <= job->square_limit) return node->end - node->begin;
    size_t count = 0;
    if (node->right) {
        count = count_within(job, row, index + 1, enough);
        return count < enough ? count + count_within(job, row, node->right, enough - count) : count;
    }
    for (uint32_t at = node->begin; at < node->end; at++)
        count += square_distance(job, row, tree->rows.items[at]) <= job->square_limit;
    return count;
}

static uint32_t first_root(const Clusters *clusters, uint32_t index) {
    return root_of(clusters, clusters->tree.rows.items[clusters->tree.nodes.items[index].begin]);
}

/* Joins a core row to the rows of a node that lie within the radius. */
static void link_node(const Clustering *job, uint32_t row, uint32_t index) {
    const Clusters *clusters = job->clusters;
    const KdNode *node = &clusters->tree.nodes.items[index];
    bool *joined = clusters->joined.items;
    if (joined[index] && first_root(clusters, index) == root_of(clusters, row)) return;
    if (bounds_least_square(&job->grid->space, &node->box, position_of(job, row)) > job->square_limit) return;
    if (node->right) {
        link_node(job, row, index + 1);
        link_node(job, row, node->right);
        joined[index] = joined[index + 1] && joined[node->right] &&
                        first_root(clusters, index + 1) == first_root(clusters, node->right);
        return;
    }
    const uint32_t *rows = clusters->tree.rows.items;
    for (uint32_t at = node->begin; at < node->end; at++)
        if (square_distance(job, row, rows[at]) <= job->square_limit) join(clusters, row, rows[at]);
    uint32_t same = node->begin + 1;
    while (same < node->end && root_of(clusters, rows[same]) == first_root(clusters, index)) same++;
    joined[index] = same == node->end;
}

static Status index_cores(const Clustering *job) {
    Clusters *clusters = job->clusters;
    clusters->tree.rows.count = 0;
    for (uint32_t row = 0; row < job->points->count; row++)
        if (clusters->cores.items[row]) TRY(ARRAY_PUSH(clusters->tree.rows, row));
    return kd_tree_build(&clusters->tree, &job->grid->space, job->points);
}

static Status link_by_tree(const Clustering *job) {
    Clusters *clusters = job->clusters;
    size_t count = job->points->count;
    TRY(index_cores(job));
    if (job->least > 1) {
        for (uint32_t row = 0; row < count && !given_up(job); row++)
            clusters->cores.items[row] = count_within(job, row, 0, job->least) >= job->least;
        TRY(index_cores(job));
    }
    clusters->joined.count = 0;
    while (clusters->joined.count < clusters->tree.nodes.count) TRY(ARRAY_PUSH(clusters->joined, false));
    for (uint32_t row = 0; row < count && !given_up(job); row++) {
        if (clusters->cores.items[row]) {
            link_node(job, row, 0);
            continue;
        }
        uint32_t *label = &clusters->labels.items[row];
        *label = NO_ROW;
        Ranking nearest = ranking_begin(&job->grid->space, *job->points, position_of(job, row), job->radius, 1, label);
        kd_tree_rank(&clusters->tree, &nearest, NULL, NULL);
    }
    return STATUS_OK;
}

static void number_clusters(Clusters *clusters, size_t rows) {
    uint32_t *labels = clusters->labels.items, count = 0;
    for (uint32_t row = 0; row < rows; row++)
        if (clusters->cores.items[row])
            labels[row] = parent_of(clusters, row) == row ? count++ : labels[parent_of(clusters, row)];
    for (uint32_t row = 0; row < rows; row++)
        if (!clusters->cores.items[row]) labels[row] = labels[row] == NO_ROW ? NO_CLUSTER : labels[labels[row]];
    clusters->count = count;
}

Status clusters_find(Clusters *clusters, const Grid *grid, const Points *points, double radius, size_t least,
                     Pool *pool, CancelFlag *cancel) {
    assert(points->count == grid->count);
    TRY(ARRAY_RESERVE(clusters->labels, points->count));
    TRY(ARRAY_RESERVE(clusters->parents, points->count));
    TRY(ARRAY_RESERVE(clusters->cores, points->count));
    while (clusters->scratch.count < (size_t)pool_workers(pool)) TRY(ARRAY_PUSH(clusters->scratch, (Candidates){0}));
    for (uint32_t row = 0; row < points->count; row++) {
        atomic_store_explicit(&clusters->parents.items[row], row, memory_order_relaxed);
        clusters->cores.items[row] = true;
    }
    Clustering job = {clusters, grid, points, radius, maths_square_limit(radius), least, mark_core, cancel};
    if (grid_crowding(grid) > PACKED) {
        TRY(link_by_tree(&job));
    } else {
        if (least > 1) pool_run(pool, points->count, GRAIN, visit_rows, &job);
        job.visit = link_row;
        pool_run(pool, points->count, GRAIN, visit_rows, &job);
    }
    if (job.failed) return FAIL_NO_MEMORY();
    if (given_up(&job)) return FAIL(STATUS_LIMIT, "finding these clusters took too long.");
    number_clusters(clusters, points->count);
    return STATUS_OK;
}

void clusters_free(Clusters *clusters) {
    for (size_t i = 0; i < clusters->scratch.count; i++) ARRAY_FREE(clusters->scratch.items[i].rows);
    ARRAY_FREE(clusters->scratch);
    ARRAY_FREE(clusters->labels);
    ARRAY_FREE(clusters->parents);
    ARRAY_FREE(clusters->cores);
    ARRAY_FREE(clusters->joined);
    kd_tree_free(&clusters->tree);
}
