#include "rules/backend.h"

#include <stdlib.h>

static Status read_choice(Backend *backend) {
    TRY(reference_width(&backend->width));
    if (backend->width) {
        backend->wanted = BACKEND_REFERENCE;
        return STATUS_OK;
    }
    const char *name = getenv("THRONG_BACKEND");
    if (name && strcmp(name, "batch") == 0) return STATUS_OK;
    if (name && strcmp(name, "native") != 0 && strcmp(name, "scalar") != 0)
        return FAIL(STATUS_USAGE, "THRONG_BACKEND must be native, scalar or batch, not '%s'.", name);
    backend->width = name && strcmp(name, "scalar") == 0 ? MIN(native_width(), 1) : native_width();
    backend->wanted = backend->width ? BACKEND_NATIVE : BACKEND_BATCH;
    return STATUS_OK;
}

Status backend_create(Backend *backend, int threads) {
    *backend = (Backend){.runners = memory_new_aligned((size_t)threads, sizeof *backend->runners)};
    if (!backend->runners) return FAIL_NO_MEMORY();
    backend->runner_count = threads;
    return read_choice(backend);
}

void backend_free(Backend *backend) {
    for (int i = 0; i < backend->runner_count; i++) {
        machine_free(&backend->runners[i].machine);
        native_runner_free(&backend->runners[i].native);
        reference_free(&backend->runners[i].reference);
    }
    native_free(&backend->code);
    memory_free(backend->runners);
}

Status backend_fit(Backend *backend, const Compilation *compilation, const Field *field) {
    const Ir *ir = &compilation->ir;
    backend->compilation = compilation;
    backend->kind = backend->wanted;
    if (backend->kind == BACKEND_NATIVE) {
        TRY(native_compile(&backend->code, ir, (LirOptions){backend->width, field}));
        if (!backend->code.body) backend->kind = BACKEND_BATCH;
    }
    for (Runner *runner = backend->runners; runner < backend->runners + backend->runner_count; runner++)
        TRY(backend->kind == BACKEND_NATIVE  ? native_fit(&runner->native, &backend->code, ir)
            : backend->kind == BACKEND_BATCH ? machine_fit(&runner->machine, &compilation->program)
                                             : reference_fit(&runner->reference, ir, backend->width));
    return STATUS_OK;
}

const char *backend_name(const Backend *backend) {
    if (backend->kind == BACKEND_NATIVE) return native_name(&backend->code);
    return backend->kind == BACKEND_BATCH ? "batch" : "reference";
}

Worker *backend_worker(Backend *backend, int thread) {
    Runner *runner = &backend->runners[thread];
    if (backend->kind == BACKEND_NATIVE) return &runner->native.worker;
    return backend->kind == BACKEND_BATCH ? &runner->machine.worker : &runner->reference.worker;
}

void backend_begin_batch(Backend *backend) {
    for (Runner *runner = backend->runners; runner < backend->runners + backend->runner_count; runner++)
        runner->machine.has_uniforms = runner->native.has_uniforms = false;
}

const Place *backend_run(Backend *backend, int thread, size_t begin, size_t end) {
    Runner *runner = &backend->runners[thread];
    Worker *worker = backend_worker(backend, thread);
    Mask block = worker_begin_block(worker, begin, end);
    if (backend->kind == BACKEND_NATIVE) return native_run(&runner->native, &backend->code, begin, end);
    if (backend->kind == BACKEND_BATCH)
        return machine_run_block(&runner->machine, &backend->compilation->program, block);
    const Place *gave_up = NULL;
    for (size_t row = begin; row < end && !gave_up; row += (size_t)worker->width)
        gave_up = reference_run(&runner->reference, &backend->compilation->ir, worker_begin_block(worker, row, end));
    return gave_up;
}
