/* Finding agents near a point. Rules search the world as it was when the step began, through each species' index;
 * code in sequence searches it as it is. Either way "within" means exactly that the offset's length is at most the
 * radius, and the nearest of equals is the one with the lowest id. */
#pragma once
#include "sim/world.h"

typedef struct Search {
    Species *species;
    Vec center;
    double radius;
    uint32_t skip; /* a row to leave out, or NO_ROW */
    bool in_rule;
} Search;

/* Sorts a species for rules to search, unless this step already has. Moves its rows. */
Status search_prepare(World *world, Species *species);

static inline double search_square_distance(const World *world, const Search *search, uint32_t row) {
    Vec gap = space_gap(&world->space, search->center, species_vec(search->species, VAR_POS, row));
    return vec_dot(gap, gap);
}

/* Leaves in found->rows every row within the radius, and perhaps others. */
Status search_candidates(const World *world, const Search *search, Candidates *found);

/* Leaves the rows in found->rows: in the grid's order for a rule, otherwise in order of id. */
Status search_within(const World *world, const Search *search, Candidates *found);

/* The same for only the nearest few, nearest first. */
Status search_few(const World *world, const Search *search, double most, Candidates *found);

/* For rules: the nearest row, or NO_ROW, for each probe. */
Status search_nearest_each(const World *world, Species *species, const Probes *probes, Candidates *scratch,
                           uint32_t rows[PROBE_LANES]);

/* Sets *row to NO_ROW if there is none. `scratch` is only working memory. */
Status search_nearest(const World *world, const Search *search, Candidates *scratch, uint32_t *row);
