#include "sim/query/grouping.h"

#include "sim/world.h"

#include <string.h>

enum { COPIED_COLUMNS = 4 };

static Status list_living(World *world, const Species *species, Rows *rows) {
    rows->count = 0;
    for (size_t i = 0; i < species->by_id.count; i++)
        if (world_alive(world, species->by_id.items[i]))
            TRY(ARRAY_PUSH(*rows, (uint32_t)world_row(world, species->by_id.items[i])));
    return STATUS_OK;
}

static size_t padded(size_t count) { return count + PROBE_LANES; }

/* Point i is the living agent order[i], or the i-th without an order. */
static Points copy_points(Grouping *grouping, const Species *species, const uint32_t *order) {
    size_t count = grouping->rows.count;
    double *copies[COPIED_COLUMNS];
    for (int part = 0; part < COPIED_COLUMNS; part++) {
        const Column *column =
            part < 3 ? species_column(species, VAR_POS, PART_X + part) : species_column(species, VAR_ID, PART_X);
        copies[part] = grouping->copies.items + padded(count) * (size_t)part;
        for (size_t i = 0; i < count; i++)
            copies[part][i] = column_get(column, grouping->rows.items[order ? order[i] : i]);
        memset(copies[part] + count, 0, PROBE_LANES * sizeof(double));
    }
    return (Points){{copies[0], copies[1], copies[2]}, copies[3], count};
}

static void number_by_id(Grouping *grouping) {
    uint32_t *numbers = grouping->numbers.items, *number_of = grouping->number_of_label.items;
    for (size_t i = 0; i < grouping->rows.count; i++)
        numbers[grouping->grid.order.items[i]] = grouping->clusters.labels.items[i];
    for (size_t i = 0; i < grouping->clusters.count; i++) number_of[i] = grouping->sizes.items[i] = 0;
    grouping->sizes.count = 0;
    for (size_t i = 0; i < grouping->rows.count; i++) {
        uint32_t label = numbers[i];
        if (label != NO_CLUSTER && !number_of[label]) number_of[label] = (uint32_t)++grouping->sizes.count;
        numbers[i] = label == NO_CLUSTER ? 0 : number_of[label];
        if (numbers[i]) grouping->sizes.items[numbers[i] - 1]++;
    }
}

Status grouping_find(World *world, Species *species, double radius, size_t least) {
    Grouping *grouping = &world->runtime.grouping;
    TRY(list_living(world, species, &grouping->rows));
    TRY(ARRAY_RESERVE(grouping->copies, padded(grouping->rows.count) * COPIED_COLUMNS));
    TRY(ARRAY_RESERVE(grouping->numbers, grouping->rows.count));
    Points points = copy_points(grouping, species, NULL);
    TRY(grid_build(&grouping->grid, &world->space, &points, radius, world->runtime.pool));
    points = copy_points(grouping, species, grouping->grid.order.items);
    TRY(clusters_find(&grouping->clusters, &grouping->grid, &points, radius, least, world->runtime.pool,
                      &world->runtime.cancel));
    TRY(ARRAY_RESERVE(grouping->sizes, grouping->clusters.count));
    TRY(ARRAY_RESERVE(grouping->number_of_label, grouping->clusters.count));
    number_by_id(grouping);
    return STATUS_OK;
}

void grouping_free(Grouping *grouping) {
    ARRAY_FREE(grouping->rows);
    ARRAY_FREE(grouping->numbers);
    ARRAY_FREE(grouping->sizes);
    ARRAY_FREE(grouping->number_of_label);
    ARRAY_FREE(grouping->copies);
    grid_free(&grouping->grid);
    clusters_free(&grouping->clusters);
}
