/* The batch machine: one worker's registers, and the loop that runs a program on them. */
#pragma once
#include "rules/machine/program.h"
#include "rules/runtime/worker.h"

typedef struct {
    alignas(CACHE_LINE) Worker worker;
    double (*registers)[LANES];
    Mask *masks;
    bool has_uniforms;
} Machine;

Status machine_fit(Machine *machine, const Program *program);
void machine_free(Machine *machine);

/* Returns the instruction that gave up, or NULL. */
WIDEST_DECLARE(const Instruction *, machine_run, Machine *machine, const Instruction *code);
