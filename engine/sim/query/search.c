#include "sim/query/search.h"

#include "base/maths.h"
#include "base/os/system.h"

#include <assert.h>

/* Moves the rows of those who are away to the end, where no index covers them, and counts the others. */
static Status set_aside(World *world, Species *species, size_t *present) {
    Rows *order = &species->grid.order;
    TRY(ARRAY_RESERVE(*order, species->rows));
    size_t front = 0, back = species->rows;
    for (uint32_t row = 0; row < species->rows; row++)
        order->items[species_is_away(species, row) ? --back : front++] = row;
    *present = front;
    return front < species->rows ? species_reorder(species, order->items, world->runtime.pool) : STATUS_OK;
}

Status search_prepare(World *world, Species *species) {
    species->searched = true;
    if (species->sorted) return STATUS_OK;
    double began = system_seconds();
    size_t present = species->rows;
    species->lookup.grid = NULL;
    if (species->away_while) TRY(set_aside(world, species, &present));
    Points points = species_points(species);
    points.count = present;
    TRY(grid_build(&species->grid, &world->space, &points, species->cell, world->runtime.pool));
    for (size_t row = present; row < species->rows; row++) species->grid.order.items[row] = (uint32_t)row;
    TRY(species_reorder(species, species->grid.order.items, world->runtime.pool));
    species_forget_places(species);
    points = species_points(species);
    points.count = present;
    TRY(index_build(&species->lookup, world->index, &species->grid, &points, species->cell > 0, world->runtime.pool));
    species->sorted = true;
    world->runtime.seconds[PHASE_INDEX] += system_seconds() - began;
    return STATUS_OK;
}

Status search_candidates(const World *world, const Search *search, Candidates *found) {
    Species *species = search->species;
    assert(search->radius >= 0 && (!search->in_rule || species->sorted));
    if (search->in_rule)
        return index_collect_one(&species->lookup, search->center, search->radius, search->skip, found);
    Points points = species_points(species);
    TRY(nearby_collect(&species->nearby, &world->space, &points, search->center, search->radius, &found->rows));
    size_t kept = 0;
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t row = found->rows.items[i];
        if (!world_row_is_present(world, species, row))
            nearby_remove(&species->nearby, row);
        else if (row != search->skip)
            found->rows.items[kept++] = row;
    }
    found->rows.count = kept;
    return STATUS_OK;
}

Status search_within(const World *world, const Search *search, Candidates *found) {
    TRY(search_candidates(world, search, found));
    double limit = maths_square_limit(search->radius);
    size_t kept = 0;
    for (size_t i = 0; i < found->rows.count; i++)
        if (search_square_distance(world, search, found->rows.items[i]) <= limit)
            found->rows.items[kept++] = found->rows.items[i];
    found->rows.count = kept;
    if (!search->in_rule) rows_sort_by_id(found->rows.items, kept, species_points(search->species).ids);
    return STATUS_OK;
}
