#include "rules/ir/ir.h"

#include "base/random.h"

enum { MAX_MASKS_VISITED = 256 };

bool ir_is_constant_row(const Ir *ir, Ref value) {
    const IrInstruction *maker = ir_maker(ir, value);
    return maker && maker->op == OP_CONSTANT && (bits_of(maker->number) == 0 || bits_of(maker->number) == NO_ROW);
}

static bool within(const Ir *ir, Ref inner, Ref outer, int *budget) {
    if (inner == outer || inner == MASK_NONE || outer == MASK_EVERY) return true;
    const IrInstruction *maker = ir_maker(ir, inner);
    if (!maker || --*budget < 0) return false;
    switch (maker->op) {
    case OP_AND: return within(ir, maker->in[1], outer, budget) || within(ir, maker->in[0], outer, budget);
    case OP_OR: return within(ir, maker->in[0], outer, budget) && within(ir, maker->in[1], outer, budget);
    case OP_AND_NOT: return within(ir, maker->in[0], outer, budget);
    default: return within(ir, maker->when, outer, budget);
    }
}

bool ir_within(const Ir *ir, Ref inner, Ref outer) { return within(ir, inner, outer, &(int){MAX_MASKS_VISITED}); }
