#include "sim/motion/motion.h"

#include "sim/motion/swept_move.h"

#include <stdatomic.h>

enum { OPEN_GRAIN = 4096, CAREFUL_GRAIN = 512 };

typedef struct {
    const World *world;
    Species *species;
    atomic_bool trapped;
} Rescue;

static void rescue_rows(void *context, size_t begin, size_t end, int worker) {
    Rescue *job = context;
    for (size_t row = begin; row < end; row++) {
        Mover mover = mover_at(job->species, row);
        Vec was = mover.pos;
        if (!swept_move_escape(job->world, &mover.pos)) job->trapped = true;
        if (!vec_equal(was, mover.pos)) swept_move_arrive(job->world, job->species, row, &mover);
    }
}

static void free_the_trapped(World *world) {
    Rescue job = {world};
    for (size_t i = 0; i < world->species.count && world->obstacles.list.count; i++) {
        job.species = world_species(world, i);
        pool_run(world->runtime.pool, job.species->rows, CAREFUL_GRAIN, rescue_rows, &job);
    }
    world->obstacles.may_trap = job.trapped;
}

Status motion_solve(World *world) {
    TRY(obstacles_prepare(&world->obstacles));
    if (world->obstacles.may_trap) free_the_trapped(world);
    size_t grain = world->obstacles.list.count ? CAREFUL_GRAIN : OPEN_GRAIN;
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        pool_run(world->runtime.pool, species->rows, grain, WIDE_CALL(motion_drift), &(Drift){world, species});
    }
    return solver_run(world);
}
