#include "sim/query/placement.h"

#include "sim/query/search.h"

enum { TRIES_AMONG_OBSTACLES = 100000, TRIES_AMONG_AGENTS = 100 };

static bool clear_of_obstacles(World *world, double radius, Vec *pos) {
    const Space *space = &world->space;
    for (int tries = 0; tries < TRIES_AMONG_OBSTACLES; tries++) {
        *pos = world_random_position(world, &world->random);
        for (int a = 0; a < space->dims && radius > 0; a++) {
            double size = space->size.axis[a], margin = space->wraps[a] ? 0 : MIN(radius, size / 2);
            if (world->origin.axis[a] > 0) continue; /* the map's own walls stand there */
            pos->axis[a] = margin + pos->axis[a] / size * (size - 2 * margin);
        }
        if (!obstacles_nearest(&world->obstacles, *pos, radius).id && !obstacles_at(&world->obstacles, *pos))
            return true;
    }
    return false;
}

static Status overlaps_agent(World *world, Vec pos, double radius, bool *overlaps) {
    *overlaps = false;
    for (size_t i = 0; i < world->species.count && !*overlaps; i++) {
        Species *species = world_species(world, i);
        if (!species->body.solid || !species->living) continue;
        const Column *radii = species_column(species, VAR_RADIUS, PART_X);
        Search search = {species, pos, radius + MAX(radii->fill, species->widest), NO_ROW};
        TRY(search_within(world, &search, &world->runtime.scratch));
        for (size_t n = 0; n < world->runtime.scratch.rows.count && !*overlaps; n++) {
            uint32_t row = world->runtime.scratch.rows.items[n];
            Vec gap = space_gap(&world->space, pos, species_vec(species, VAR_POS, row));
            *overlaps = vec_length(gap) < radius + column_get(radii, row);
        }
    }
    return STATUS_OK;
}

Status placement_find(World *world, const Species *species, double radius, Vec *pos, bool *crowded) {
    TRY(obstacles_prepare(&world->obstacles));
    *crowded = species->body.solid;
    int tries = 0;
    do {
        if (!clear_of_obstacles(world, species->body.solid ? radius : 0, pos))
            return FAIL(STATUS_ERROR,
                        "spawn found no free place for this %s, because obstacles fill the world. Leave more room, or "
                        "give it a pos.",
                        species->name);
        if (*crowded) TRY(overlaps_agent(world, *pos, radius, crowded));
    } while (*crowded && ++tries < TRIES_AMONG_AGENTS);
    return STATUS_OK;
}
