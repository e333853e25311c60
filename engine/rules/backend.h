/* Chooses what runs a compiled rule, and holds each thread's part of that. All choices give the same run.
 *
 * Machine code comes first. The batch machine takes over where there is none: on other processors, on systems that
 * forbid it, and for very large rules. THRONG_BACKEND and THRONG_REFERENCE in the environment overrule that. */
#pragma once
#include "rules/front/compile.h"
#include "rules/machine/machine.h"
#include "rules/native/native.h"
#include "rules/runtime/reference.h"

typedef enum { BACKEND_BATCH, BACKEND_NATIVE, BACKEND_REFERENCE } BackendKind;

typedef struct {
    Machine machine;
    NativeRunner native;
    Reference reference;
} Runner;

typedef struct {
    BackendKind wanted, kind;
    int width; /* of the one that is wanted */
    const Compilation *compilation;
    NativeCode code;
    Runner *runners;
    int runner_count;
} Backend;

/* Call backend_free whatever it returns. */
Status backend_create(Backend *backend, int threads);
void backend_free(Backend *backend);

/* Call it after each compilation that succeeds. `field` is the one whose cells the lanes are, or NULL. */
Status backend_fit(Backend *backend, const Compilation *compilation, const Field *field);

/* "avx2", "avx512" or "neon" for machine code, or else "batch" or "reference". */
const char *backend_name(const Backend *backend);

Worker *backend_worker(Backend *backend, int thread);
void backend_begin_batch(Backend *backend);

/* Runs rows that lie within one block of LANES. Returns the place at which it gave up, or NULL. The worker's
 * `first_row` then tells how far it came. */
const Place *backend_run(Backend *backend, int thread, size_t begin, size_t end);
