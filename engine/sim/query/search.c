#include "sim/query/search.h"

#include "base/maths.h"
#include "base/os/system.h"

static Points points_of(const Species *species) {
    const Column *x = species_column(species, VAR_POS, PART_X);
    return (Points){{x[0].now, x[1].now, x[2].now}, species_column(species, VAR_ID, PART_X)->now, species->rows};
}

Status search_prepare(World *world, Species *species) {
    species->searched = true;
    if (species->sorted) return STATUS_OK;
    double began = system_seconds();
    Points points = points_of(species);
    species->lookup.grid = NULL;
    TRY(grid_build(&species->grid, &world->space, &points, species->cell, world->runtime.pool));
    TRY(species_reorder(species, species->grid.order.items, world->runtime.pool));
    species->nearby.ready = false;
    points = points_of(species);
    TRY(index_build(&species->lookup, world->index, &species->grid, &points, species->cell > 0, world->runtime.pool));
    species->sorted = true;
    world->runtime.seconds[PHASE_INDEX] += system_seconds() - began;
    return STATUS_OK;
}

static Status collect(const World *world, const Search *search, Candidates *found) {
    Species *species = search->species;
    if (search->in_rule)
        return index_collect_one(&species->lookup, search->center, search->radius, search->skip, found);
    Points points = points_of(species);
    TRY(nearby_collect(&species->nearby, &world->space, &points, search->center, search->radius, &found->rows));
    size_t kept = 0;
    for (size_t i = 0; i < found->rows.count; i++) {
        uint32_t row = found->rows.items[i];
        if (row != search->skip &&
            (species->living == species->rows || world_alive(world, species_agent(species, row))))
            found->rows.items[kept++] = row;
    }
    found->rows.count = kept;
    return STATUS_OK;
}

static double square_distance(const World *world, const Search *search, uint32_t row) {
    Vec gap = space_gap(&world->space, search->center, species_vec(search->species, VAR_POS, row));
    return vec_dot(gap, gap);
}

Status search_within(const World *world, const Search *search, Candidates *found) {
    TRY(collect(world, search, found));
    double limit = maths_square_limit(search->radius);
    size_t kept = 0;
    for (size_t i = 0; i < found->rows.count; i++)
        if (square_distance(world, search, found->rows.items[i]) <= limit)
            found->rows.items[kept++] = found->rows.items[i];
    found->rows.count = kept;
    if (!search->in_rule) rows_sort_by_id(found->rows.items, kept, points_of(search->species).ids);
    return STATUS_OK;
}

/* Squares that differ can share a root, and then it is a tie. This bounds the squares that can. */
static double tie_limit(double square) { return square * (1 + 0x1p-50); }

static uint32_t nearest_of(const World *world, const Search *search, const uint32_t *rows, size_t count) {
    const Points points = points_of(search->species);
    const Space space = world->space;
    uint32_t nearest = NO_ROW;
    double least = INFINITY, second = INFINITY;
    for (size_t i = 0; i < count; i++) {
        uint32_t row = rows[i];
        Vec pos = vec(points.axis[0][row], points.axis[1][row], space.dims == 3 ? points.axis[2][row] : 0);
        Vec gap = space_gap(&space, search->center, pos);
        double square = vec_dot(gap, gap);
        second = MIN(second, MAX(square, least));
        nearest = square < least ? row : nearest;
        least = MIN(square, least);
    }
    if (nearest == NO_ROW || sqrt(least) > search->radius) return NO_ROW;
    for (size_t i = 0; i < count && second <= tie_limit(least); i++)
        if (points.ids[rows[i]] < points.ids[nearest] && sqrt(square_distance(world, search, rows[i])) == sqrt(least))
            nearest = rows[i];
    return nearest;
}

/* Searches start at about the distance between neighbours and widen, so that a generous radius costs nothing. */
static double first_reach(const World *world, const Species *species, bool in_rule) {
    Vec size = world->space.size;
    double longest = MAX(MAX(size.x, size.y), size.z), spacing = longest;
    for (size_t cells = 1; cells < species->rows; cells <<= world->space.dims) spacing /= 2;
    return MAX(in_rule ? MIN(species->grid.cell, spacing * 2) : spacing * 2, longest * 0x1p-30);
}

static double last_reach(const World *world, double radius) { return MIN(radius, vec_length(world->space.size) * 2); }

Status search_nearest_each(const World *world, Species *species, const Probes *probes, Candidates *scratch,
                           uint32_t rows[PROBE_LANES]) {
    double reaches[PROBE_LANES] = {0}, reach = first_reach(world, species, true), widest = last_reach(world, INFINITY);
    Probes open = *probes;
    open.radius = reaches;
    for (; open.lanes; reach *= 2) {
        for (uint64_t left = open.lanes; left; left &= left - 1)
            reaches[__builtin_ctzll(left)] = MIN(reach, probes->radius[__builtin_ctzll(left)]);
        scratch->rows.count = 0;
        TRY(index_collect(&species->lookup, &open, scratch));
        for (uint64_t left = open.lanes; left; left &= left - 1) {
            int lane = __builtin_ctzll(left);
            Vec center = vec(open.center[0][lane], open.center[1][lane], open.center[2][lane]);
            Search search = {species, center, reaches[lane]};
            rows[lane] = nearest_of(world, &search, scratch->rows.items + scratch->begin[lane], scratch->count[lane]);
            if (rows[lane] != NO_ROW || reach >= MIN(probes->radius[lane], widest))
                open.lanes &= ~((uint64_t)1 << lane);
        }
    }
    return STATUS_OK;
}

Status search_nearest(const World *world, const Search *search, Candidates *scratch, uint32_t *row) {
    double widest = last_reach(world, search->radius);
    Search near = *search;
    for (near.radius = first_reach(world, search->species, search->in_rule);; near.radius *= 2) {
        near.radius = MIN(near.radius, widest);
        TRY(collect(world, &near, scratch));
        *row = nearest_of(world, &near, scratch->rows.items, scratch->rows.count);
        if (*row != NO_ROW || near.radius == widest) return STATUS_OK;
    }
}
