/* The IR as the batch machine runs it: with registers for values, some operations fused, and no regions.
 *
 * A register holds 64 bits for each of the LANES lanes, and a mask one. Every instruction is skipped if its mask is
 * empty. Otherwise cheap ones compute all lanes. The IR's fixed masks keep their numbers. */
#pragma once
#include "rules/ir/ir.h"

enum { LONGEST_RUN = 3 };

/* The machine's own operations. It has those of op.h too, but OP_REPEAT goes back to instruction a. */
enum {
    MACHINE_STOP = OP_COUNT,
    MACHINE_MULTIPLY_ADD, /* x * y + z, which rounds twice */
    MACHINE_ADD_GATHERED, /* OP_ADD_TO of an OP_GATHER at row y */
};

typedef struct {
    uint16_t op, when, out[MAX_OUTPUTS], in[MAX_INPUTS];
    uint16_t run;    /* of an update: how many from here on differ only in their operands, and so can share one pass */
    uint16_t clears; /* the mask that is emptied if it is skipped */
    int32_t a, b;
    double number;
    union {
        const Routine *routine;
        NumberFunction *function;
    };
    const Place *place;
} Instruction;

typedef struct {
    Instruction *uniform; /* the same for every agent, so run once in a step */
    Instruction *code;
    int registers, masks, lists;
} Program;
