#include "sim/motion.h"

/* Wraps, or stops at the wall and loses the velocity that points into it. */
static void meet_edges(const World *world, Species *species, size_t row) {
    const Space *space = &world->space;
    Vec pos = species_vec(species, VAR_POS, row), placed = space_place(space, pos);
    Vec velocity = species_vec(species, VAR_VEL, row), heading = species_heading(species, row, COPY_NOW);
    for (int a = 0; a < space->dims; a++)
        if (!space->wraps[a] && placed.axis[a] != pos.axis[a]) velocity.axis[a] = 0;
    for (int a = 0; a < space->dims; a++) {
        species_column(species, VAR_POS, PART_X + a)->now[row] = placed.axis[a];
        species_column(species, VAR_VEL, PART_X + a)->now[row] = velocity.axis[a];
        if (vec_dot(velocity, velocity) == 0)
            species_column(species, VAR_FACING, PART_X + a)->now[row] = heading.axis[a];
    }
}

static void limit_speed(const World *world, Species *species, size_t row) {
    Vec velocity = vec_limit(species_vec(species, VAR_VEL, row), species->max_speed);
    Vec heading = species->max_speed > 0 ? vec(0, 0, 0) : species_heading(species, row, COPY_NOW);
    for (int a = 0; a < world->space.dims; a++) {
        species_column(species, VAR_VEL, PART_X + a)->now[row] = velocity.axis[a];
        if (species->max_speed == 0) species_column(species, VAR_FACING, PART_X + a)->now[row] = heading.axis[a];
    }
}

INLINE void drift(const World *world, Species *species, size_t begin, size_t end, int dims) {
    double *pos[3], *vel[3], dt = world->dt, most = species->max_speed;
    Vec size = world->space.size;
    for (int a = 0; a < dims; a++) {
        pos[a] = species_column(species, VAR_POS, PART_X + a)->now;
        vel[a] = species_column(species, VAR_VEL, PART_X + a)->now;
    }
    for (size_t row = begin; row < end; row += DOUBLES) {
        unsigned real = end - row < DOUBLES ? (1U << (end - row)) - 1 : ~0U;
        if (most < INFINITY) {
            Doubles square = {0};
            for (int a = 0; a < dims; a++) square += DOUBLES_AT(vel[a] + row) * DOUBLES_AT(vel[a] + row);
            for (unsigned fast = longs_bits(doubles_sqrt(square) > most) & real; fast; fast &= fast - 1)
                limit_speed(world, species, row + (size_t)__builtin_ctz(fast));
        }
        Longs outside = {0};
#pragma GCC unroll 3
        for (int a = 0; a < dims; a++) {
            Doubles moved = DOUBLES_AT(pos[a] + row) += DOUBLES_AT(vel[a] + row) * dt;
            outside |= (moved < 0) | (moved >= size.axis[a]);
        }
        for (unsigned lanes = longs_bits(outside) & real; lanes; lanes &= lanes - 1)
            meet_edges(world, species, row + (size_t)__builtin_ctz(lanes));
    }
}

void WIDE_NAME(motion_drift)(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Drift *job = context;
    if (job->world->space.dims == 3)
        drift(job->world, job->species, begin, end, 3);
    else
        drift(job->world, job->species, begin, end, 2);
}
