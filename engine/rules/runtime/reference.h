/* The reference back end: op.h put into plain C, a lane at a time and at any width. It is slow, and is there to test
 * the IR and the routines, and to compare other back ends with. THRONG_REFERENCE=WIDTH runs every compiled rule on it.
 *
 * It takes each liberty that the IR allows: it jumps past regions, and fills all that is unspecified with bits that
 * are neither a useful number nor a row. */
#pragma once
#include "rules/ir/ir.h"
#include "rules/runtime/worker.h"

/* One thread's values, by their numbers. All zeros is an empty one. */
typedef struct {
    Worker worker;
    double (*values)[LANES];
    Mask *masks;
} Reference;

/* 0 unless the environment asks for it. */
Status reference_width(int *width);

Status reference_fit(Reference *reference, const Ir *ir, int width);
void reference_free(Reference *reference);

/* Runs the uniform part and then the worker's block. Returns the place at which it gave up, or NULL. */
const Place *reference_run(Reference *reference, const Ir *ir, Mask block);
