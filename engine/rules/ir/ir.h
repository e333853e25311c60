/* A compiled rule as a list of typed operations (op.h), from which any back end can be written. It has no registers
 * and no width, and whatever the width, a back end gives the same run.
 *
 * Values are numbered, and each is made by one instruction, before any use. The first `uniform_length` instructions
 * are the same in every lane and block, so they run once, with all lanes on. The rest run for each block. A back end
 * may compute in lanes outside `when` wherever that has no effect, and only a select or an update leaves them out.
 *
 * `if self.energy > 10 then self.energy = self.energy / 2 + 1 end` is:
 *
 *     uniform
 *       n4 = constant 1
 *       n5 = constant 2
 *       n6 = constant 10
 *     block
 *       n7 = load fish energy.x
 *       m8 = less n6 n7
 *       m9 = and_not block m8
 *       if m8
 *         n10 = divide n7 n5
 *         n11 = add n10 n4
 *       end
 *       n12 = select n7 n11 m9
 *       store n12 fish energy.x
 *
 * verify.h checks all that a back end may rely on. */
#pragma once
#include "rules/ir/op.h"
#include "sim/world.h"

/* A value's number. The fixed masks hold no lane, all lanes, and those of the block that have an agent or a cell. */
typedef int32_t Ref;
enum { NO_VALUE, MASK_NONE, MASK_EVERY, MASK_BLOCK, FIXED_VALUES };

typedef struct {
    Op op;
    Ref when, in[MAX_INPUTS], out[MAX_OUTPUTS]; /* NO_VALUE past the last */
    int a, b;
    double number;
    const Routine *routine;
    NamedFunction function;
    int match; /* at one end of a region: the index of the other */
    const Place *place;
} IrInstruction;

typedef struct {
    IrType type;
    int maker; /* the index of its instruction, or -1 for a fixed mask */
    int uses;  /* as an input or as `when`, but not that of an OP_IF or an OP_END_IF */
} IrValue;

/* Its memory is the compilation's. It stays right while the world's species keep their layout. */
typedef struct Ir {
    const World *world;
    IrInstruction *code;
    IrValue *values;
    int length, uniform_length, value_count;
    int lists, inputs; /* how many the worker and the batch must have */
} Ir;

#define EACH_REF(ref, refs) for (const Ref *ref = (refs); ref < (refs) + COUNT_OF(refs) && *ref != NO_VALUE; ref++)

static inline OpInfo ir_info(const IrInstruction *instruction) {
    return op_info(instruction->op, instruction->routine);
}

/* NULL for a fixed mask. */
static inline const IrInstruction *ir_maker(const Ir *ir, Ref value) {
    return value < FIXED_VALUES ? NULL : &ir->code[ir->values[value].maker];
}

static inline bool ir_opens_region(Op op) { return op == OP_IF || op == OP_LOOP; }
static inline bool ir_closes_region(Op op) { return op == OP_END_IF || op == OP_REPEAT; }

/* Whether it is a constant with the bits of row 0 or NO_ROW. Its type is a number, and it serves as a row too. */
bool ir_is_constant_row(const Ir *ir, Ref value);

/* True only if every lane of the mask `inner` is in `outer`. It goes by how they are made, so it can miss a case. */
bool ir_within(const Ir *ir, Ref inner, Ref outer);
