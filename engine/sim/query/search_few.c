#include "sim/query/search.h"

/* About the radius that holds `most`, if the agents are spread evenly. It affects only the speed. */
static double likely_reach(const World *world, const Species *species, double most) {
    double reach = vec_length(world->space.size);
    for (size_t held = species->rows; (double)held > most + 1; held >>= world->space.dims) reach /= 2;
    return reach;
}

typedef struct {
    double distance, id;
} Rank;

static Rank rank_of(const World *world, const Search *search, uint32_t row) {
    Vec gap = space_gap(&world->space, search->center, species_vec(search->species, VAR_POS, row));
    return (Rank){vec_length(gap), species_number(search->species, VAR_ID, row)};
}

static bool is_before(Rank a, Rank b) { return a.distance < b.distance || (a.distance == b.distance && a.id < b.id); }

/* An insertion sort that lets the farthest drop off the end. */
static void keep_nearest(const World *world, const Search *search, size_t most, Rows *rows) {
    size_t kept = 0;
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t row = rows->items[i];
        Rank rank = rank_of(world, search, row);
        size_t at = kept;
        for (; at > 0 && is_before(rank, rank_of(world, search, rows->items[at - 1])); at--)
            rows->items[at] = rows->items[at - 1];
        rows->items[at] = row;
        kept = MIN(kept + 1, most);
    }
    rows->count = kept;
}

Status search_few(const World *world, const Search *search, double most, Candidates *found) {
    double widest = MIN(search->radius, vec_length(world->space.size) * 2);
    Search near = *search;
    for (near.radius = likely_reach(world, search->species, most);; near.radius *= 2) {
        near.radius = MIN(near.radius, widest);
        TRY(search_within(world, &near, found));
        if ((double)found->rows.count >= most || near.radius == widest) break;
    }
    keep_nearest(world, search, (size_t)MIN(most, (double)found->rows.count), &found->rows);
    return STATUS_OK;
}
