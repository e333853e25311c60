/* The native back end: a rule as machine code for this processor. */
#pragma once
#include "base/os/executable.h"
#include "rules/native/allocate.h"

/* Gives 0, or the number of the place at which it gave up. */
typedef int NativeFunction(LirFrame *frame);

/* All zeros is an empty one. Any number of threads may run it. */
typedef struct {
    Lir lir;
    Allocation allocation;
    Executable memory;
    NativeFunction *setup, *body;
} NativeCode;

/* One thread's part. All zeros is an empty one. It must not move once it is fitted. */
typedef struct {
    alignas(CACHE_LINE) Worker worker;
    LirFrame *frame;
    bool has_uniforms; /* clear it when the batch changes */
} NativeRunner;

/* How many lanes this processor's code has, or 0 if none can be made for it. If any can, a width of 1 can too. */
int native_width(void);

/* "avx2", "avx512" or "neon". */
const char *native_name(const NativeCode *code);

/* Leaves it empty, with no `body`, if the rule is too large or the system forbids generated code. */
Status native_compile(NativeCode *code, const Ir *ir, LirOptions options);
void native_free(NativeCode *code);

Status native_fit(NativeRunner *runner, const NativeCode *code, const Ir *ir);
void native_runner_free(NativeRunner *runner);

/* Runs the rows from `begin`, a multiple of the width, up to `end`. Returns the place at which it gave up, or NULL. */
static inline const Place *native_run(NativeRunner *runner, const NativeCode *code, size_t begin, size_t end) {
    assert(begin < end && begin % (size_t)code->lir.width == 0);
    int gave_up = runner->has_uniforms ? 0 : code->setup(runner->frame);
    runner->has_uniforms = !gave_up;
    runner->frame->begin = begin;
    runner->frame->end = end;
    return lir_place(&code->lir, gave_up ? gave_up : code->body(runner->frame));
}
