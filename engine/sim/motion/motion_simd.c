/* Agents in the open move a vector at a time. Those near an edge or an obstacle go through sim/motion/swept_move.h. */
#include "sim/motion/motion.h"
#include "sim/motion/swept_move.h"

enum { MAX_OUTLINES = 16 };

/* Boxes that between them hold every obstacle. */
typedef struct {
    Bounds items[MAX_OUTLINES];
    size_t count;
} Outlines;

static void outline(const Obstacles *obstacles, Outlines *outlines) {
    outlines->count = obstacles->pieces.count <= MAX_OUTLINES ? obstacles->pieces.count : 1;
    for (size_t i = 0; i < outlines->count; i++) outlines->items[i] = piece_bounds(&obstacles->pieces.items[i]);
    if (obstacles->pieces.count > MAX_OUTLINES) outlines->items[0] = obstacles->bounds;
    /* What reaches past a wrapping edge comes back on the other side. */
    for (size_t i = 0; i < outlines->count; i++)
        for (int a = 0; a < obstacles->space.dims; a++) {
            double *low = &outlines->items[i].low.axis[a], *high = &outlines->items[i].high.axis[a];
            if (obstacles->space.wraps[a] && (*low < 0 || *high > obstacles->space.size.axis[a]))
                *low = -INFINITY, *high = INFINITY;
        }
}

static void move_with_care(const World *world, Species *species, size_t row) {
    Mover mover = mover_at(species, row);
    swept_move_from_rest(world, &mover, vec_scale(mover.vel, world->dt));
    swept_move_arrive(world, species, row, &mover);
}

static void limit_speed(const World *world, Species *species, size_t row) {
    Mover mover = mover_at(species, row);
    mover.vel = vec_limit(mover.vel, species->max_speed);
    swept_move_arrive(world, species, row, &mover);
}

INLINE void drift(const World *world, Species *species, size_t begin, size_t end, int dims) {
    double *pos[3], *vel[3], dt = world->dt, most = species->max_speed, skin = obstacles_skin(&world->space);
    const Column *radii = species_column(species, VAR_RADIUS, PART_X);
    Vec size = world->space.size;
    Outlines outlines;
    outline(&world->obstacles, &outlines);
    for (int a = 0; a < dims; a++) {
        pos[a] = species_column(species, VAR_POS, PART_X + a)->now;
        vel[a] = species_column(species, VAR_VEL, PART_X + a)->now;
    }
    for (size_t row = begin; row < end; row += DOUBLES) {
        unsigned real = end - row < DOUBLES ? (1U << (end - row)) - 1 : ~0U;
        Doubles square = {0}, reach = doubles_all(2 * skin), from[3], move[3];
        for (int a = 0; a < dims && most < INFINITY; a++) square += DOUBLES_AT(vel[a] + row) * DOUBLES_AT(vel[a] + row);
        if (most < INFINITY)
            for (unsigned fast = longs_bits(doubles_sqrt(square) > most) & real; fast; fast &= fast - 1)
                limit_speed(world, species, row + (size_t)__builtin_ctz(fast));
        if (species->body.solid) reach += radii->now ? DOUBLES_AT(radii->now + row) : doubles_all(radii->fill);
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            from[a] = DOUBLES_AT(pos[a] + row);
            move[a] = DOUBLES_AT(vel[a] + row) * dt;
            reach += doubles_abs(move[a]);
        }
        Longs careful = {0};
        UNROLLED_FOR (int a = 0; a < dims; a++) careful |= (from[a] < reach) | (from[a] + reach >= size.axis[a]);
        for (size_t i = 0; i < outlines.count; i++) {
            const Bounds *box = &outlines.items[i];
            Longs near = ~(Longs){0};
            for (int a = 0; a < dims; a++)
                near &= (from[a] + reach >= box->low.axis[a]) & (from[a] - reach <= box->high.axis[a]);
            careful |= near;
        }
        UNROLLED_FOR (int a = 0; a < dims; a++)
            DOUBLES_AT(pos[a] + row) = doubles_select(careful, from[a], from[a] + move[a]);
        for (unsigned lanes = longs_bits(careful) & real; lanes; lanes &= lanes - 1)
            move_with_care(world, species, row + (size_t)__builtin_ctz(lanes));
    }
}

void WIDE_NAME(motion_drift)(void *context, size_t begin, size_t end, int worker) {
    const Drift *job = context;
    if (job->world->space.dims == 3)
        drift(job->world, job->species, begin, end, 3);
    else
        drift(job->world, job->species, begin, end, 2);
}
