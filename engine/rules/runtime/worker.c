#include "rules/runtime/worker.h"

Status worker_fit(Worker *worker, int width, int lists) {
    assert(width >= 1 && width <= LANES && LANES % width == 0);
    worker_free(worker);
    worker->lists = memory_new_aligned((size_t)lists, sizeof *worker->lists);
    if (!worker->lists) return FAIL_NO_MEMORY();
    worker->list_count = lists;
    worker->width = width;
    return STATUS_OK;
}

void worker_free(Worker *worker) {
    for (int i = 0; i < worker->list_count; i++) ARRAY_FREE(worker->lists[i].own.rows);
    memory_free(worker->lists);
    ARRAY_FREE(worker->scratch.rows);
    ARRAY_FREE(worker->lengths);
    value_map_free(&worker->heap);
    value_map_free(&worker->answers);
    *worker = (Worker){0};
}
