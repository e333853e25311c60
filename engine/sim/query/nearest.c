/* Searches for the nearest agents start at about the distance between neighbours and widen, so that a generous radius
 * costs nothing. Where that keeps costing much, they turn to the species' tree. */
#include "sim/query/search.h"

#include <assert.h>

/* The rows that a search may look at, for each that it wants, before the rest count as wasted. */
enum { FREE_ROWS = 32 };

static Status charge(const World *world, const Search *search, double rows, double wanted) {
    double wasted = rows - FREE_ROWS * (wanted + 1);
    return wasted > 0 ? nearest_tree_charge(world, search->species, wasted) : STATUS_OK;
}

/* Empty cells cost time too: about the rows that they would hold, if the agents were spread evenly. */
static double rows_in_reach(const World *world, double reach, double first, double wanted) {
    double ratio = reach / first;
    return (wanted + 1) * ratio * ratio * (world->space.dims == 3 ? ratio : 1);
}

static double last_reach(const World *world, double radius) { return MIN(radius, vec_length(world->space.size) * 2); }

/* Squares that differ can share a root, and then it is a tie. This bounds the squares that can. */
static double tie_limit(double square) { return square * (1 + 0x1p-50); }

static uint32_t nearest_of(const World *world, const Search *search, const uint32_t *rows, size_t count) {
    const Points points = species_points(search->species);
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
        if (points.ids[rows[i]] < points.ids[nearest] &&
            sqrt(search_square_distance(world, search, rows[i])) == sqrt(least))
            nearest = rows[i];
    return nearest;
}

static double first_reach(const World *world, const Species *species, bool in_rule) {
    Vec size = world->space.size;
    double longest = MAX(MAX(size.x, size.y), size.z), spacing = longest;
    for (size_t cells = 1; cells < species->rows; cells <<= world->space.dims) spacing /= 2;
    return MAX(in_rule ? MIN(species->grid.cell, spacing * 2) : spacing * 2, longest * 0x1p-30);
}

static Status nearest_by_tree(const World *world, const Search *search, Candidates *scratch, uint32_t *row) {
    TRY(nearest_tree_search(world, search, 1, scratch));
    *row = scratch->rows.count ? scratch->rows.items[0] : NO_ROW;
    return STATUS_OK;
}

static Search lane_search(Species *species, const Probes *probes, int lane) {
    Vec center = vec(probes->center[0][lane], probes->center[1][lane], probes->center[2][lane]);
    return (Search){species, center, probes->radius[lane], (uint32_t)probes->skip[lane], true};
}

Status search_nearest_each(const World *world, Species *species, const Probes *probes, Candidates *scratch,
                           uint32_t rows[PROBE_LANES]) {
    assert(species->sorted);
    double reaches[PROBE_LANES] = {0}, first = first_reach(world, species, true), widest = last_reach(world, INFINITY);
    Probes open = *probes;
    open.radius = reaches;
    for (double reach = first; open.lanes && !nearest_tree_is_ready(&species->nearest); reach *= 2) {
        for (uint64_t left = open.lanes; left; left &= left - 1)
            reaches[__builtin_ctzll(left)] = MIN(reach, probes->radius[__builtin_ctzll(left)]);
        scratch->rows.count = 0;
        TRY(index_collect(&species->lookup, &open, scratch));
        double covered = rows_in_reach(world, reach, first, 1);
        for (uint64_t left = open.lanes; left; left &= left - 1) {
            int lane = __builtin_ctzll(left);
            Search search = lane_search(species, &open, lane);
            rows[lane] = nearest_of(world, &search, scratch->rows.items + scratch->begin[lane], scratch->count[lane]);
            if (rows[lane] != NO_ROW || reach >= MIN(probes->radius[lane], widest))
                open.lanes &= ~((uint64_t)1 << lane);
            TRY(charge(world, &search, MAX(covered, scratch->count[lane]), 1));
        }
    }
    for (uint64_t left = open.lanes; left; left &= left - 1) {
        Search search = lane_search(species, probes, __builtin_ctzll(left));
        TRY(nearest_by_tree(world, &search, scratch, &rows[__builtin_ctzll(left)]));
    }
    return STATUS_OK;
}

Status search_nearest(const World *world, const Search *search, Candidates *scratch, uint32_t *row) {
    double first = first_reach(world, search->species, search->in_rule), widest = last_reach(world, search->radius);
    Search near = *search;
    for (near.radius = first; !nearest_tree_is_ready(&search->species->nearest); near.radius *= 2) {
        near.radius = MIN(near.radius, widest);
        TRY(search_candidates(world, &near, scratch));
        *row = nearest_of(world, &near, scratch->rows.items, scratch->rows.count);
        TRY(charge(world, search, MAX(rows_in_reach(world, near.radius, first, 1), (double)scratch->rows.count), 1));
        if (*row != NO_ROW || near.radius == widest) return STATUS_OK;
    }
    return nearest_by_tree(world, search, scratch, row);
}

/* About the radius that holds `most`, if the agents are spread evenly. It affects only the speed. */
static double likely_reach(const World *world, const Species *species, size_t most) {
    double reach = vec_length(world->space.size);
    for (size_t held = species->rows; held > most + 1; held >>= world->space.dims) reach /= 2;
    return reach;
}

/* The ranking takes the front of the list, which it has always read by then. */
static void keep_nearest(const World *world, const Search *search, size_t most, Rows *rows) {
    Ranking ranking = ranking_begin(&world->space, species_points(search->species), search->center, search->radius,
                                    most, rows->items);
    for (size_t i = 0; i < rows->count; i++) ranking_offer(&ranking, rows->items[i]);
    ranking_sort(&ranking);
    rows->count = ranking.count;
}

Status search_few(const World *world, const Search *search, double most, Candidates *found) {
    size_t wanted = (size_t)MIN(most, (double)search->species->rows);
    double first = likely_reach(world, search->species, wanted), widest = last_reach(world, search->radius);
    Search near = *search;
    for (near.radius = first; !nearest_tree_is_ready(&search->species->nearest); near.radius *= 2) {
        near.radius = MIN(near.radius, widest);
        TRY(search_candidates(world, &near, found));
        double covered = rows_in_reach(world, near.radius, first, (double)wanted);
        TRY(charge(world, search, MAX(covered, (double)found->rows.count), (double)wanted));
        keep_nearest(world, &near, wanted, &found->rows);
        if (found->rows.count == wanted || near.radius == widest) return STATUS_OK;
    }
    return nearest_tree_search(world, search, wanted, found);
}
