/* Workers join clusters in a shared forest. A parent is always a lower row, so each root is its cluster's first row. */
#include "sim/query/clusters.h"

#include "base/maths.h"

enum { GRAIN = 8 * PROBE_LANES };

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
    TRY(ARRAY_RESERVE(clusters->labels, points->count));
    TRY(ARRAY_RESERVE(clusters->parents, points->count));
    TRY(ARRAY_RESERVE(clusters->cores, points->count));
    while (clusters->scratch.count < (size_t)pool_workers(pool)) TRY(ARRAY_PUSH(clusters->scratch, (Candidates){0}));
    for (uint32_t row = 0; row < points->count; row++) {
        atomic_store_explicit(&clusters->parents.items[row], row, memory_order_relaxed);
        clusters->cores.items[row] = true;
    }
    Clustering job = {clusters, grid, points, radius, maths_square_limit(radius), least, mark_core, cancel};
    if (least > 1) pool_run(pool, points->count, GRAIN, visit_rows, &job);
    job.visit = link_row;
    pool_run(pool, points->count, GRAIN, visit_rows, &job);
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
}
