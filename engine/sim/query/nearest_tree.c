#include "sim/query/nearest_tree.h"

#include "sim/query/search.h"

#include <assert.h>
#include <string.h>

enum { BUILD_COST_PER_ROW = 32 }; /* in rows looked at */

void nearest_tree_free(NearestTree *nearest) {
    kd_tree_free(&nearest->tree);
    ARRAY_FREE(nearest->moved);
    ARRAY_FREE(nearest->is_moved);
}

void nearest_tree_forget(NearestTree *nearest) {
    nearest->state = TREE_ABSENT;
    nearest->wasted = 0;
}

void nearest_tree_update(NearestTree *nearest, uint32_t row) {
    if (!nearest_tree_is_ready(nearest)) return;
    if (row >= nearest->is_moved.count) {
        nearest_tree_forget(nearest);
    } else if (!nearest->is_moved.items[row]) {
        nearest->is_moved.items[row] = true;
        nearest->moved.items[nearest->moved.count++] = row;
    }
}

static Status build(const World *world, Species *species) {
    NearestTree *nearest = &species->nearest;
    size_t room = species->rows + species->rows / 4 + 1;
    TRY(ARRAY_RESERVE(nearest->tree.rows, room));
    TRY(ARRAY_RESERVE(nearest->moved, room));
    TRY(ARRAY_RESERVE(nearest->is_moved, room));
    memset(nearest->is_moved.items, 0, room * sizeof(bool));
    nearest->is_moved.count = room;
    nearest->wasted = nearest->moved.count = nearest->tree.rows.count = 0;
    for (uint32_t row = 0; row < species->rows; row++)
        if (world_row_is_present(world, species, row)) nearest->tree.rows.items[nearest->tree.rows.count++] = row;
    Points points = species_points(species);
    return kd_tree_build(&nearest->tree, &world->space, &points);
}

static bool is_due(const Species *species) { return species->nearest.wasted / BUILD_COST_PER_ROW > species->rows; }

Status nearest_tree_charge(const World *world, Species *species, double rows) {
    NearestTree *nearest = &species->nearest;
    nearest->wasted += (size_t)MIN(rows, (double)species->rows);
    TreeState absent = TREE_ABSENT;
    if (!is_due(species) || !atomic_compare_exchange_strong(&nearest->state, &absent, TREE_BUILDING)) return STATUS_OK;
    Status status = build(world, species);
    nearest->state = status == STATUS_OK ? TREE_READY : TREE_ABSENT;
    return status;
}

typedef struct {
    const World *world;
    const Search *search;
    size_t tested, stale;
} Filter;

static KdVerdict admits(void *context, uint32_t row) {
    Filter *filter = context;
    const Species *species = filter->search->species;
    bool stale = species->nearest.is_moved.items[row] || !world_row_is_present(filter->world, species, row);
    filter->tested++;
    filter->stale += stale;
    return stale ? KD_GONE : row == filter->search->skip ? KD_SKIP : KD_OFFER;
}

Status nearest_tree_search(const World *world, const Search *search, size_t most, Candidates *found) {
    Species *species = search->species;
    NearestTree *nearest = &species->nearest;
    assert(nearest_tree_is_ready(nearest));
    TRY(ARRAY_RESERVE(found->rows, most));
    Ranking ranking =
        ranking_begin(&world->space, species_points(species), search->center, search->radius, most, found->rows.items);
    for (size_t i = 0; i < nearest->moved.count; i++) {
        uint32_t row = nearest->moved.items[i];
        if (row != search->skip && world_row_is_present(world, species, row)) ranking_offer(&ranking, row);
    }
    Filter filter = {world, search, .stale = nearest->moved.count};
    kd_tree_rank(&nearest->tree, &ranking, admits, &filter);
    ranking_sort(&ranking);
    found->rows.count = ranking.count;
    if (search->in_rule) {
        assert(!filter.stale);
        found->tested += filter.tested;
        return STATUS_OK;
    }
    nearest->wasted += filter.stale;
    if (is_due(species)) nearest->state = TREE_ABSENT; /* the next slow search builds it again */
    return STATUS_OK;
}
