/* The scalar machine: runs the IR at a width of 1, with jumps for its regions. It starts code in sequence off, and
 * runs it for good where no machine code is generated. */
#pragma once
#include "rules/ir/ir.h"
#include "rules/runtime/worker.h"

typedef union {
    double number;
    uint64_t bits; /* a row, or a mask as 1 or 0 */
} ScalarValue;

/* Its memory is the arena's. */
typedef struct {
    struct ScalarInstruction *code;
    int block_begins;
    ScalarValue *values;
    uint64_t work; /* grows with each turn of a loop */
} ScalarProgram;

Status scalar_translate(ScalarProgram *program, const Ir *ir, Arena *arena);

/* Runs the uniform part, or the block. Returns the place at which it gave up, or NULL. */
const Place *scalar_run(ScalarProgram *program, Worker *worker, bool uniform);
