#include "sim/query/placement.h"

enum { TRIES_AMONG_OBSTACLES = 100000, TRIES_AMONG_AGENTS = 100, FEW_ROWS = 8 };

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

typedef struct {
    const World *world;
    const Species *species;
    Vec pos;
    double radius;
} Newcomer;

static bool overlaps_row(const void *context, uint32_t row) {
    const Newcomer *ball = context;
    Vec gap = space_gap(&ball->world->space, ball->pos, species_vec(ball->species, VAR_POS, row));
    return vec_length(gap) < ball->radius + species_number(ball->species, VAR_RADIUS, row) &&
           world_row_is_present(ball->world, ball->species, row);
}

static Status list_footprints(const World *world, Species *species) {
    TRY(footprints_begin(&species->footprints, &world->space, world->origin, species->rows));
    for (uint32_t row = 0; row < species->rows; row++)
        footprints_add(&species->footprints, row, species_vec(species, VAR_POS, row),
                       species_number(species, VAR_RADIUS, row));
    return STATUS_OK;
}

static Status overlaps_agent(World *world, Vec pos, double radius, bool *overlaps) {
    *overlaps = false;
    for (size_t i = 0; i < world->species.count && !*overlaps; i++) {
        Species *species = world_species(world, i);
        if (!species->body.solid || !species->living) continue;
        const Newcomer ball = {world, species, pos, radius};
        if (species->rows <= FEW_ROWS) {
            for (uint32_t row = 0; row < species->rows && !*overlaps; row++) *overlaps = overlaps_row(&ball, row);
            continue;
        }
        if (!species->footprints.ready) TRY(list_footprints(world, species));
        *overlaps = footprints_any(&species->footprints, pos, radius, overlaps_row, &ball);
    }
    return STATUS_OK;
}

static Status no_room(const World *world, const Species *species, double radius) {
    Vec span = vec_sub(world->space.size, world->origin);
    if (species->body.solid && 2 * radius > MIN(span.x, span.y))
        return FAIL(
            STATUS_ERROR,
            "spawn found no free place: a %s is %g wide, but the world is only %.3g by %.3g. Give a map a larger "
            "scale, or degrees = true if it is in longitude and latitude.",
            species->name, 2 * radius, span.x, span.y);
    return FAIL(STATUS_ERROR,
                "spawn found no free place for this %s, because obstacles fill the world. Leave more room, or give it "
                "a pos.",
                species->name);
}

Status placement_find(World *world, const Species *species, double radius, Vec *pos, bool *crowded) {
    TRY(obstacles_prepare(&world->obstacles));
    *crowded = species->body.solid;
    int tries = 0;
    do {
        if (!clear_of_obstacles(world, species->body.solid ? radius : 0, pos)) return no_room(world, species, radius);
        if (*crowded) TRY(overlaps_agent(world, *pos, radius, crowded));
    } while (*crowded && ++tries < TRIES_AMONG_AGENTS);
    return STATUS_OK;
}
