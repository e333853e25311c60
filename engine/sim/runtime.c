#include "sim/runtime.h"

const char *const PHASE_NAMES[PHASE_COUNT] = {"index", "rules", "motion", "fields", "sequence"};

Status runtime_start(Runtime *runtime, int threads) {
    runtime->outboxes = memory_new_aligned((size_t)threads, sizeof *runtime->outboxes);
    return runtime->outboxes ? pool_create(&runtime->pool, threads) : FAIL_NO_MEMORY();
}

void runtime_free(Runtime *runtime) {
    for (int i = 0; runtime->pool && i < pool_workers(runtime->pool); i++) outbox_free(&runtime->outboxes[i]);
    pool_destroy(runtime->pool);
    memory_free(runtime->outboxes);
    ARRAY_FREE(runtime->laters);
    ARRAY_FREE(runtime->later_values);
    solver_destroy(runtime->solver);
    occupancy_free(&runtime->occupancy);
    grouping_free(&runtime->grouping);
}

Status runtime_reserve_species(Runtime *runtime, size_t count) {
    for (int i = 0; i < pool_workers(runtime->pool); i++) {
        TRY(ARRAY_RESERVE(runtime->outboxes[i].searched, count));
        while (runtime->outboxes[i].radius_stats.count < count)
            TRY(ARRAY_PUSH(runtime->outboxes[i].radius_stats, (RadiusStats){0}));
    }
    return STATUS_OK;
}
