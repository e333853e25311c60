#include "sim/query/neighborhood.h"

#include "sim/query/search.h"

const char *const NEIGHBORHOOD_NAMES[NEIGHBORHOOD_SHAPES] = {"square", "diamond"};

static Vec center_within(const Space *space, Vec pos) {
    Vec center = {0};
    for (int a = 0; a < space->dims; a++) center.axis[a] = MIN(floor(pos.axis[a]), cells_along(space, a) - 1) + 0.5;
    return center;
}

Vec cell_center(const World *world, Vec pos) { return center_within(&world->space, space_place(&world->space, pos)); }

Neighborhood neighborhood_of(const World *world, Vec pos, double radius, NeighborhoodShape shape) {
    const Space *space = &world->space;
    double steps = floor(radius);
    Neighborhood around = {cell_center(world, pos), .most_steps = shape == NEIGHBORHOOD_DIAMOND ? steps : INFINITY};
    for (int a = 0; a < space->dims; a++) {
        double last = cells_along(space, a) - 1, index = floor(around.center.axis[a]);
        double before = space->wraps[a] ? floor(last / 2) : index - floor(world->origin.axis[a]);
        double after = space->wraps[a] ? last - before : last - index;
        around.low.axis[a] = -MIN(steps, before);
        around.high.axis[a] = MIN(steps, after);
    }
    return around;
}

bool neighborhood_next(const Space *space, const Neighborhood *around, Vec *offset, Vec *cell) {
    for (;;) {
        for (int a = 0; ++offset->axis[a] > around->high.axis[a]; a++) {
            if (a == 2) return false;
            offset->axis[a] = around->low.axis[a];
        }
        double steps = fabs(offset->x) + fabs(offset->y) + fabs(offset->z);
        if (steps > 0 && steps <= around->most_steps) break;
    }
    *cell = vec_add(around->center, *offset);
    for (int a = 0; a < space->dims; a++) {
        if (!space->wraps[a]) continue;
        double count = cells_along(space, a), x = cell->axis[a];
        cell->axis[a] = x < 0 ? x + count : x > count ? x - count : x;
    }
    return true;
}

static bool is_last(const Space *space, Vec center, int axis) {
    return center.axis[axis] + 1.5 > space->size.axis[axis];
}

static Status search_cell(const World *world, Species *species, Vec center, bool in_rule, Candidates *found) {
    const Space *space = &world->space;
    Search search = {species, space_place(space, center), cell_reach(space), NO_ROW, in_rule};
    for (int a = 0; a < space->dims; a++)
        if (is_last(space, center, a)) search.radius += fabs(space->size.axis[a] - cells_along(space, a));
    TRY(search_candidates(world, &search, found));
    size_t kept = 0;
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t row = found->rows.items[i];
        if (vec_equal(center_within(space, species_vec(species, VAR_POS, row)), center))
            found->rows.items[kept++] = row;
    }
    found->rows.count = kept;
    return STATUS_OK;
}

Status cell_agents(const World *world, Species *species, Vec pos, bool in_rule, Candidates *found) {
    const Space *space = &world->space;
    Vec placed = space_place(space, pos);
    found->rows.count = 0;
    for (int a = 0; a < space->dims; a++)
        if (!space->wraps[a] && placed.axis[a] != pos.axis[a]) return STATUS_OK;
    bool served = false;
    if (!in_rule) TRY(cell_lists_at(world, species, placed, &found->rows, &served));
    if (!served) TRY(search_cell(world, species, center_within(space, placed), in_rule, found));
    if (found->rows.count > 1) rows_sort_by_id(found->rows.items, found->rows.count, species_points(species).ids);
    return STATUS_OK;
}
