/* The batch machine: one worker's registers, and the loop that runs a program on them. */
#pragma once
#include "rules/machine/program.h"
#include "rules/runtime/worker.h"

typedef struct {
    alignas(CACHE_LINE) Worker worker;
    double (*registers)[LANES];
    Mask *masks;
    bool has_uniforms; /* clear it when the batch changes */
} Machine;

Status machine_fit(Machine *machine, const Program *program);
void machine_free(Machine *machine);

/* Runs the worker's block. These return the place at which it gave up, or NULL. */
const Place *machine_run_block(Machine *machine, const Program *program, Mask block);
WIDEST_DECLARE(const Place *, machine_run, Machine *machine, const Instruction *code);
