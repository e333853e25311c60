/* What the compiler makes and the batch machine runs.
 *
 * A program works on a block of 64 agents, one to a lane. A register holds a double for each lane, and a mask a bit.
 * Every instruction names the mask of the lanes that need it, and is skipped if that is empty. Otherwise cheap ones
 * compute all lanes, so lanes outside the mask hold rubbish, which only a select or a masked write can leave out.
 * Rows are held as integers, in the bits of a double. */
#pragma once
#include "rules/ir/op.h"

enum { MASK_NONE, MASK_EVERY, MASK_BLOCK, FIXED_MASKS };

typedef struct Instruction Instruction;

struct Instruction {
    uint16_t op, when, out[MAX_OUTPUTS], in[MAX_INPUTS];
    uint16_t run; /* of an update: how many from here on differ only in their operands, and so can share one pass */
    int32_t a, b;
    double number;
    union {
        const Routine *routine;
        NumberFunction *function;
    };
    const Place *place;
};

typedef struct {
    Instruction *uniform; /* the same for every agent, so run once in a step */
    Instruction *code;
    int registers, masks, lists;
} Program;
