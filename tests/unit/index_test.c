/* Every index against brute force, and clusters against DBSCAN as its paper gives it, over random worlds. */
#include "base/random.h"
#include "sim/index/bucket_sort.h"
#include "sim/index/index.h"
#include "unit.h"

enum { MAX_POINTS = 20000, WORLDS = 160 };

typedef struct {
    Space space;
    double axis[3][MAX_POINTS + PROBE_LANES], ids[MAX_POINTS];
    Points points;
    Grid grid;
    double radius;
} Crowd;

static Crowd crowd, unsorted;
static Random dice;

static double roll(void) { return random_next(&dice); }
static size_t pick(size_t count) { return (size_t)(roll() * (double)count); }

static Space random_space(void) {
    static const double WIDTHS[] = {1e-3, 7.3, 40, 300, 1e6};
    Space space = {.dims = 2 + (int)pick(2)};
    double width = WIDTHS[pick(COUNT_OF(WIDTHS))];
    for (int a = 0; a < space.dims; a++) {
        space.size.axis[a] = width * (pick(5) ? 0.5 + roll() : 0.02);
        space.wraps[a] = pick(3) > 0;
    }
    return space;
}

/* Evenly, in clumps on edges and corners, on a lattice whose points lie exactly a radius apart, or all on one point. */
static Vec random_point(size_t layout, const Vec *clumps) {
    Vec pos = {0}, clump = clumps[pick(layout == 3 ? 1 : 4)];
    for (int a = 0; a < crowd.space.dims; a++) {
        double offsets[] = {roll() * crowd.space.size.axis[a], (roll() - 0.5) * crowd.radius * 9,
                            ((double)pick(12) - 6) * crowd.radius, 0};
        pos.axis[a] = (layout ? clump.axis[a] : 0) + offsets[layout];
    }
    return space_place(&crowd.space, pos);
}

static void point_at_arrays(Crowd *holder, size_t count) {
    holder->points = (Points){{holder->axis[0], holder->axis[1], holder->axis[2]}, holder->ids, count};
}

static void sort_crowd(size_t count, double cell, Pool *pool) {
    for (size_t i = 0; i < count; i++) unsorted.ids[i] = (double)((i * 7919 + 13) % 104729);
    point_at_arrays(&unsorted, count);
    assert_int_equal(grid_build(&crowd.grid, &crowd.space, &unsorted.points, cell, pool), 0);
    for (size_t row = 0; row < count; row++) {
        for (int a = 0; a < 3; a++) crowd.axis[a][row] = unsorted.axis[a][crowd.grid.order.items[row]];
        crowd.ids[row] = unsorted.ids[crowd.grid.order.items[row]];
    }
    point_at_arrays(&crowd, count);
}

static void make_crowd(uint64_t seed, size_t most, Pool *pool) {
    dice = (Random){hash_mix(seed + 1), 0};
    crowd.space = random_space();
    crowd.radius = crowd.space.size.x > 1e4 ? 1 : crowd.space.size.x * (0.01 + roll() * 0.1);
    size_t count = most == MAX_POINTS ? most : pick(pick(6) ? most : 4), layout = most == MAX_POINTS ? 0 : pick(4);
    Vec clumps[4] = {crowd.space.size, vec(0, 0, 0), vec_scale(crowd.space.size, 0.5),
                     vec(0, crowd.space.size.y / 3, 0)};
    for (size_t i = 0; i < count; i++) {
        Vec pos = random_point(layout, clumps);
        for (int a = 0; a < 3; a++) unsorted.axis[a][i] = pos.axis[a];
    }
    sort_crowd(count, pick(8) ? crowd.radius : 0, pool);
}

static Vec position(size_t row) { return points_at(&crowd.points, crowd.space.dims, row); }
static double distance(Vec from, size_t row) { return vec_length(space_gap(&crowd.space, from, position(row))); }

static size_t check_search(const Index *index, Vec center, double radius, uint32_t skip, Candidates *found) {
    found->crosses_edge = false;
    assert_int_equal(index_collect_one(index, center, radius, skip, found), STATUS_OK);
    size_t next = 0, within = 0;
    for (uint32_t row = 0; row < crowd.points.count; row++) {
        bool listed = next < found->rows.count && found->rows.items[next] == row;
        next += listed;
        if (row == skip) assert_false(listed);
        if (row == skip || distance(center, row) > radius) continue;
        within++;
        assert_true(listed);
        assert_true(found->crosses_edge ||
                    vec_equal(space_gap(&crowd.space, center, position(row)), vec_sub(position(row), center)));
    }
    assert_int_equal(next, found->rows.count); /* so they rise, and none comes twice */
    return within;
}

/* From agents and from beside them, with the usual radius and with others, up to more than the world. */
static size_t check_searches(const Index *index, Candidates *found) {
    size_t within = 0;
    for (int i = 0; i < 24; i++) {
        uint32_t row = crowd.points.count ? (uint32_t)pick(crowd.points.count) : NO_ROW;
        Vec center = row == NO_ROW ? vec(0, 0, 0) : position(row);
        if (i % 3 == 0)
            center = space_place(&crowd.space, vec_add_scaled(center, vec(roll(), -roll(), 0), crowd.radius * 3));
        double radii[] = {crowd.radius, crowd.radius, crowd.radius * roll() * 4, 0, crowd.space.size.x * roll() * 3,
                          INFINITY};
        within += check_search(index, center, radii[pick(COUNT_OF(radii))], i % 4 ? row : NO_ROW, found);
    }
    return within;
}

static void check_indexes(uint64_t first_seed, uint64_t worlds, size_t most, int workers) {
    Pool *pool;
    assert_int_equal(pool_create(&pool, workers), STATUS_OK);
    Index index = {0};
    Candidates found = {0};
    size_t within = 0;
    for (uint64_t seed = first_seed; seed < first_seed + worlds; seed++) {
        make_crowd(seed, most, pool);
        for (IndexKind kind = 0; kind < INDEX_KINDS; kind++) {
            IndexChoice choice = {kind, 1 + (uint32_t)pick(20)};
            assert_int_equal(index_build(&index, choice, &crowd.grid, &crowd.points, false, pool), STATUS_OK);
            within += check_searches(&index, &found);
        }
        assert_true(index.tree.nodes.count <= crowd.points.count);
    }
    assert_true(within > 1000 * worlds);
    ARRAY_FREE(found.rows);
    index_free(&index);
    pool_destroy(pool);
}

TEST(every_index_finds_what_brute_force_does_in_order_of_row) { check_indexes(0, WORLDS, 700, 1); }
TEST(so_it_does_when_the_pool_builds_it) { check_indexes(WORLDS, 4, MAX_POINTS, 3); }

static bool is_core(size_t row, size_t least) {
    size_t within = 0;
    for (size_t other = 0; other < crowd.points.count; other++)
        within += distance(position(row), other) <= crowd.radius;
    return within >= least;
}

static void expand_cluster(size_t first, uint32_t label, const bool *cores, uint32_t *labels) {
    static size_t seeds[MAX_POINTS];
    size_t count = 0;
    labels[seeds[count++] = first] = label;
    while (count) {
        Vec center = position(seeds[--count]);
        for (size_t row = 0; row < crowd.points.count; row++)
            if (cores[row] && labels[row] == NO_CLUSTER && distance(center, row) <= crowd.radius)
                labels[seeds[count++] = row] = label;
    }
}

static uint32_t border_label(size_t row, const bool *cores, const uint32_t *labels) {
    uint32_t label = NO_CLUSTER;
    double least = crowd.radius, lowest_id = INFINITY;
    for (size_t core = 0; core < crowd.points.count; core++) {
        double apart = distance(position(row), core);
        if (!cores[core] || apart > least || (apart == least && crowd.ids[core] > lowest_id)) continue;
        least = apart;
        lowest_id = crowd.ids[core];
        label = labels[core];
    }
    return label;
}

static uint32_t plain_dbscan(size_t least, uint32_t *labels) {
    static bool cores[MAX_POINTS];
    uint32_t count = 0;
    for (size_t row = 0; row < crowd.points.count; row++) {
        cores[row] = is_core(row, least);
        labels[row] = NO_CLUSTER;
    }
    for (size_t row = 0; row < crowd.points.count; row++)
        if (cores[row] && labels[row] == NO_CLUSTER) expand_cluster(row, count++, cores, labels);
    for (size_t row = 0; row < crowd.points.count; row++)
        if (!cores[row]) labels[row] = border_label(row, cores, labels);
    return count;
}

TEST(clusters_are_those_of_a_plain_dbscan) {
    static uint32_t labels[MAX_POINTS];
    Pool *pool;
    assert_int_equal(pool_create(&pool, 3), STATUS_OK);
    Clusters clusters = {0};
    size_t total = 0;
    for (uint64_t seed = 0; seed < 60; seed++) {
        make_crowd(seed, seed % 6 ? 400 : 1600, pool);
        size_t least = 1 + pick(7);
        assert_int_equal(clusters_find(&clusters, &crowd.grid, &crowd.points, crowd.radius, least, pool, NULL),
                         STATUS_OK);
        assert_int_equal(clusters.count, plain_dbscan(least, labels));
        for (size_t row = 0; row < crowd.points.count; row++) assert_int_equal(clusters.labels.items[row], labels[row]);
        total += clusters.count;
    }
    assert_true(total > 300);
    clusters_free(&clusters);
    pool_destroy(pool);
}

/* Heaps of points at random distances near the radius, with strays between them, so that heaps join or only just fail
 * to. */
static void make_heaps(uint64_t seed, Pool *pool) {
    enum { COUNT = 900, HEAPS = 4 };
    dice = (Random){hash_mix(seed + 1), 0};
    crowd.space = random_space();
    crowd.radius = crowd.space.size.x * (seed % 4 ? 0.05 : 0.3);
    Vec heaps[HEAPS] = {0};
    for (int i = 1; i < HEAPS; i++) heaps[i] = vec(heaps[i - 1].x + crowd.radius * (0.9 + roll() * 0.4), 0, 0);
    double spread = crowd.radius * (double)pick(3) * 0.05;
    for (size_t i = 0; i < COUNT; i++) {
        Vec pos = heaps[pick(HEAPS)];
        for (int a = 0; a < crowd.space.dims; a++) pos.axis[a] += (roll() - 0.5) * (i % 9 ? spread : crowd.radius * 5);
        for (int a = 0; a < 3; a++) unsorted.axis[a][i] = space_place(&crowd.space, pos).axis[a];
    }
    sort_crowd(COUNT, crowd.radius, pool);
}

TEST(so_are_those_of_points_packed_tight) {
    static uint32_t labels[MAX_POINTS];
    Pool *pool;
    assert_int_equal(pool_create(&pool, 1), STATUS_OK);
    size_t by_tree = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        Clusters clusters = {0};
        make_heaps(seed, pool);
        size_t least = 1 + pick(2) * pick(500);
        assert_int_equal(clusters_find(&clusters, &crowd.grid, &crowd.points, crowd.radius, least, pool, NULL),
                         STATUS_OK);
        assert_int_equal(clusters.count, plain_dbscan(least, labels));
        assert_memory_equal(clusters.labels.items, labels, crowd.points.count * sizeof *labels);
        by_tree += clusters.tree.nodes.count > 0;
        clusters_free(&clusters);
    }
    assert_true(by_tree > 15);
    pool_destroy(pool);
}

TEST(a_cancelled_search_for_clusters_links_nothing_and_fails) {
    Pool *pool;
    assert_int_equal(pool_create(&pool, 2), STATUS_OK);
    for (int packed = 0; packed < 2; packed++) {
        Clusters clusters = {0};
        CancelFlag cancel = {.requested = true};
        make_heaps(1, pool);
        if (!packed) {
            for (size_t i = 0; i < 50; i++) unsorted.axis[0][i] = unsorted.axis[1][i] = unsorted.axis[2][i] = 0;
            sort_crowd(50, crowd.radius, pool);
        }
        assert_int_equal(clusters_find(&clusters, &crowd.grid, &crowd.points, crowd.radius, 1, pool, &cancel),
                         STATUS_LIMIT);
        assert_int_equal(clusters.tree.nodes.count > 0, packed);
        for (uint32_t row = 0; row < crowd.points.count; row++) assert_int_equal(clusters.parents.items[row], row);
        clusters_free(&clusters);
    }
    pool_destroy(pool);
}

/* Keys in order, in reverse, nearly in order, at random and all alike. */
TEST(the_shared_bucket_sort_is_stable_whatever_the_keys) {
    enum { COUNT = 30011, BUCKETS = 5000 };
    static uint32_t keys[COUNT], order[COUNT], starts[BUCKETS + 1];
    for (int trial = 0; trial < 15; trial++) {
        Pool *pool;
        assert_int_equal(pool_create(&pool, 1 + trial / 5 * 3), STATUS_OK);
        for (size_t i = 0; i < COUNT; i++) {
            size_t rising = i * BUCKETS / COUNT;
            size_t choices[] = {rising, BUCKETS - 1 - rising, (rising + pick(90)) % BUCKETS, pick(BUCKETS), 77};
            keys[i] = (uint32_t)choices[trial % 5];
        }
        bucket_sort(&(BucketSort){keys, COUNT, BUCKETS, starts, order}, pool);
        assert_int_equal(starts[0], 0);
        assert_int_equal(starts[BUCKETS], COUNT);
        for (uint32_t bucket = 0; bucket < BUCKETS; bucket++)
            for (uint32_t at = starts[bucket]; at < starts[bucket + 1]; at++)
                assert_true(keys[order[at]] == bucket && (at == starts[bucket] || order[at - 1] < order[at]));
        pool_destroy(pool);
    }
}

static int free_grid(void **state) {
    grid_free(&crowd.grid);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_index_finds_what_brute_force_does_in_order_of_row),
        cmocka_unit_test(so_it_does_when_the_pool_builds_it),
        cmocka_unit_test(clusters_are_those_of_a_plain_dbscan),
        cmocka_unit_test(so_are_those_of_points_packed_tight),
        cmocka_unit_test(a_cancelled_search_for_clusters_links_nothing_and_fails),
        cmocka_unit_test(the_shared_bucket_sort_is_stable_whatever_the_keys),
    };
    return cmocka_run_group_tests(tests, NULL, free_grid);
}
