#include "sim/motion.h"

enum { GRAIN = 8192 };

Status motion_solve(World *world) {
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        pool_run(world->pool, species->rows, GRAIN, WIDE_CALL(motion_drift), &(Drift){world, species});
    }
    return STATUS_OK;
}
