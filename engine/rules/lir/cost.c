/* Guesses that decide which regions are worth a branch, and which neighbour loops suit the group walk. */
#include "rules/builtins/routines/routines.h"
#include "rules/lir/translator.h"

enum { SLOW_ARITHMETIC = 8, SERIES = 40, GUARDED = 25, CALL = 60, LOOP = 200 };

/* Whether it reads at the row of a walk, which is always a real one. */
static bool reads_walked_row(const Translator *t, const IrInstruction *instruction) {
    const IrInstruction *maker = ir_maker(t->ir, instruction->in[0]);
    return maker->op == OP_NEXT && t->walks[maker->a].walking;
}

bool needs_lanes(const Translator *t, const IrInstruction *instruction) {
    const Routine *routine = instruction->routine;
    switch (instruction->op) {
    case OP_GATHER:
    case OP_OFFSET: return !reads_walked_row(t, instruction);
    case OP_ROUTINE: return routine != &ROUTINE_RANDOM && routine != &ROUTINE_RANDOM_KEY;
    case OP_FUNCTION:
    case OP_STORE: return true;
    default: return false;
    }
}

static int instruction_cost(const Translator *t, const IrInstruction *instruction) {
    switch (instruction->op) {
    case OP_IF:
    case OP_END_IF: return 0;
    case OP_DOT2:
    case OP_DOT3: return 4;
    case OP_DIVIDE:
    case OP_DIVIDE_Z:
    case OP_SQRT: return SLOW_ARITHMETIC;
    case OP_WRAP: return 2 * SLOW_ARITHMETIC;
    case OP_SIN:
    case OP_COS:
    case OP_EXP: return SERIES;
    case OP_FUNCTION:
    case OP_ROUTINE: return needs_lanes(t, instruction) ? CALL : SERIES;
    case OP_LOOP: return LOOP;
    default: return needs_lanes(t, instruction) ? GUARDED : 1;
    }
}

int cost_of(const Translator *t, const IrInstruction *first, const IrInstruction *last) {
    int cost = 0;
    for (; first <= last; first++) cost += instruction_cost(t, first);
    return cost;
}
