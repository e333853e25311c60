/* Sorts the agents that take part into tiers and grids. */
#include "sim/motion/bodies.h"

#include "sim/motion/avoidance.h"
#include "sim/query/search.h"

#include <assert.h>
#include <string.h>

enum { GRAIN = 2048, TIDY_EVERY = 32, ID_COLUMN = 3 };

/* Speeds are added as whole numbers of this part of a radius in a step, so that the order cannot matter. */
#define SPEED_UNITS 4096.0

static double widest_of(const Species *species) {
    const Column *radii = species_column(species, VAR_RADIUS, PART_X);
    double widest = radii->now ? 0 : radii->fill;
    for (size_t row = 0; radii->now && row < species->rows; row++) widest = MAX(widest, radii->now[row]);
    return widest;
}

static int tier_of(double radius, double widest) {
    int tier = 0;
    while (tier < TIERS - 1 && (radius *= 4) <= widest) tier++;
    return tier;
}

static Status stage_rows(Tier *tier, const Species *species, size_t begin, size_t end, int dims) {
    size_t at = tier->sources.count, count = at + end - begin;
    TRY(ARRAY_RESERVE(tier->sources, count));
    for (int a = 0; a <= ID_COLUMN; a++) {
        if (a >= dims && a != ID_COLUMN) continue;
        const Column *from =
            a == ID_COLUMN ? species_column(species, VAR_ID, PART_X) : species_column(species, VAR_POS, PART_X + a);
        TRY(ARRAY_RESERVE(tier->columns[a], count));
        memcpy(tier->columns[a].items + at, from->now + begin, (end - begin) * sizeof(double));
    }
    for (size_t row = begin; row < end; row++) tier->sources.items[at++] = (Source){species->index, (uint32_t)row};
    tier->sources.count = count;
    return STATUS_OK;
}

static Status stage(Solver *solver, const Species *species, double widest) {
    const Column *radii = species_column(species, VAR_RADIUS, PART_X);
    for (size_t begin = 0, end; begin < species->rows; begin = end) {
        end = begin + 1;
        if (species_is_away(species, begin)) continue;
        double most = column_get(radii, begin);
        int tier = tier_of(most, widest);
        for (end = radii->now || species->away_while ? end : species->rows; end < species->rows; end++) {
            if (tier_of(column_get(radii, end), widest) != tier || species_is_away(species, end)) break;
            most = MAX(most, column_get(radii, end));
        }
        solver->tiers[tier].widest = MAX(solver->tiers[tier].widest, most);
        TRY(stage_rows(&solver->tiers[tier], species, begin, end, solver->world->space.dims));
    }
    return STATUS_OK;
}

typedef struct {
    const Species *species;
    int dims;
    double per_speed;
    _Atomic uint64_t total, fastest; /* in SPEED_UNITS; and the bits of a square */
} Census;

static void count_speeds(void *context, size_t begin, size_t end, int worker) {
    Census *census = context;
    const Column *vel = species_column(census->species, VAR_VEL, PART_X);
    uint64_t total = 0;
    double fastest = 0;
    for (size_t row = begin; row < end; row++) {
        double square = 0;
        for (int a = 0; a < census->dims; a++) square += vel[a].now[row] * vel[a].now[row];
        total += (uint64_t)(int64_t)MIN((double)sqrtf((float)square) * census->per_speed, SPEED_UNITS * 16);
        fastest = MAX(fastest, square);
    }
    census->total += total;
    for (uint64_t seen = census->fastest; seen < bits_of(fastest);)
        atomic_compare_exchange_weak(&census->fastest, &seen, bits_of(fastest));
}

/* Returns how far ahead a usual body looks. */
static double survey_speeds(Solver *solver, double widest) {
    const World *world = solver->world;
    Census census = {.dims = world->space.dims, .per_speed = world->dt / MAX(widest, 1e-100) * SPEED_UNITS};
    double horizon = 0, bodies = 0;
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        if (species->body.avoid && species->rows) horizon = MAX(horizon, species->body.horizon);
    }
    for (size_t i = 0; i < world->species.count && horizon > 0; i++) {
        census.species = world_species(world, i);
        if (!takes_part(&census.species->body)) continue;
        pool_run(world->runtime.pool, census.species->rows, GRAIN, count_speeds, &census);
        bodies += (double)census.species->rows;
    }
    solver->fastest = sqrt(double_of(census.fastest));
    solver->default_speed = (double)census.total / MAX(bodies, 1) / census.per_speed;
    return solver->default_speed * horizon;
}

typedef struct {
    Solver *solver;
    const Tier *tier;
} Loading;

static void load_bodies(void *context, size_t begin, size_t end, int worker) {
    Solver *solver = ((Loading *)context)->solver;
    const Tier *tier = ((Loading *)context)->tier;
    const World *world = solver->world;
    int dims = world->space.dims == 3 ? 3 : 2;
    for (size_t i = begin; i < end; i++) {
        uint32_t staged = tier->grid.order.items[i];
        size_t index = tier->first + i;
        Source source = tier->sources.items[staged];
        const Species *species = world_species(world, source.species);
        const BodyOptions *options = &species->body;
        uint32_t turn = (uint32_t)((int64_t)tier->columns[ID_COLUMN].items[staged] + world->steps);
        Body *body = &solver->bodies.items[index];
        *body = (Body){.radius = (float)species_number(species, VAR_RADIUS, source.row),
                       .inverse_mass = inverse_mass_at(species, source.row),
                       .species = source.species,
                       .row = source.row,
                       .solid = options->solid,
                       .avoids = options->avoid,
                       .looks = (options->avoid != AVOID_OFF) & (turn % (uint32_t)options->look_every == 0)};
        const Column *vel = species_column(species, VAR_VEL, PART_X);
        solver->velocity[2].items[index] = 0;
#pragma GCC unroll 3
        for (int a = 0; a < dims; a++) {
            body->pos[a] = tier->columns[a].items[staged];
            solver->velocity[a].items[index] = (float)MIN(MAX(vel[a].now[source.row], -1e9), 1e9);
        }
        solver->radius.items[index] = body->radius;
    }
}

static Status make_room(Solver *solver, size_t count) {
    TRY(ARRAY_RESERVE(solver->bodies, count));
    TRY(ARRAY_RESERVE(solver->pushes, count));
    for (int i = 0; i < 2; i++) TRY(ARRAY_RESERVE(solver->shifts[i], count));
    for (int a = 0; a <= 3; a++) {
        __typeof__(solver->radius) *column = a < 3 ? &solver->velocity[a] : &solver->radius;
        TRY(ARRAY_RESERVE(*column, count + WIDE_PADDING));
        memset(column->items + count, 0, WIDE_PADDING * sizeof(float));
    }
    solver->bodies.count = count;
    return STATUS_OK;
}

/* Only so that neighbours lie together in memory: the order of rows changes no result. */
static Status tidy_rows(World *world, Species *species) {
    if (world->steps % TIDY_EVERY || species->searched || species->rows < GRAIN) return STATUS_OK;
    Status status = search_prepare(world, species);
    species->searched = false;
    species->sorted = false;
    return status;
}

Status bodies_gather(Solver *solver) {
    World *world = solver->world;
    double widest = 0;
    size_t count = 0;
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        if (!takes_part(&species->body) || !species->rows) continue;
        TRY(tidy_rows(world, species));
        double own = widest_of(species);
        widest = MAX(widest, own);
        count += species->rows;
        for (size_t row = 0; species->away_while && row < species->rows; row++) count -= species_is_away(species, row);
    }
    TRY(make_room(solver, count));
    for (Tier *tier = solver->tiers; tier < solver->tiers + TIERS; tier++) tier->widest = tier->sources.count = 0;
    for (size_t i = 0; i < world->species.count; i++)
        if (takes_part(&world_species(world, i)->body)) TRY(stage(solver, world_species(world, i), widest));

    double sight = survey_speeds(solver, widest);
    uint32_t first = 0;
    for (Tier *tier = solver->tiers; tier < solver->tiers + TIERS; first += (uint32_t)tier++->sources.count) {
        if (!tier->sources.count) continue;
        Points points = {{tier->columns[0].items, tier->columns[1].items, tier->columns[2].items},
                         tier->columns[ID_COLUMN].items,
                         tier->sources.count};
        double cell = MAX(tier->widest * (world->space.dims == 3 ? 5 : 8), sight / 2);
        assert(first + tier->sources.count <= count);
        TRY(grid_build(&tier->grid, &world->space, &points, cell, world->runtime.pool));
        tier->first = first;
        pool_run(world->runtime.pool, points.count, GRAIN, load_bodies, &(Loading){solver, tier});
    }
    return STATUS_OK;
}
