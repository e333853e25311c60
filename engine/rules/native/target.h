/* What one instruction set provides: x86.c or arm.c. Any operand may be in the frame, so each keeps some registers for
 * its own use within an instruction. A function has the C type NativeFunction. */
#pragma once
#include "rules/native/allocate.h"
#include "rules/native/assembler.h"

typedef struct {
    Assembler *assembler;
    const Lir *lir;
    const Allocation *allocation;
    const RegisterFile *file;
} Emitter;

/* The width of the processor's vectors, or 0 if it lacks the instructions that are needed. */
int target_width(void);
const char *target_name(int width);
const RegisterFile *target_registers(int width);

void target_enter(Emitter *e);
void target_set_result(Emitter *e, int result);
void target_leave(Emitter *e);
void target_jump(Emitter *e, int label);

/* Jumps if the instruction's test, before any negation, comes out as `outcome`. */
void target_branch(Emitter *e, const LirInstruction *instruction, bool outcome, int label);
void target_call(Emitter *e, const LirInstruction *instruction, int label_if_false);
void target_transfer(Emitter *e, LirClass bank, int number, int32_t slot, bool to_frame);

/* Any operation up to the stores. */
void target_operate(Emitter *e, const LirInstruction *instruction);

#define EMIT(name, ...) assembler_emit(e->assembler, name, (const AsmOperand[ASM_MAX_OPERANDS]){__VA_ARGS__})

static inline AsmOperand immediate(int64_t value) { return (AsmOperand){ASM_IMMEDIATE, .value = value}; }
static inline AsmOperand label_operand(int label) { return (AsmOperand){ASM_LABEL, label}; }
static inline AsmOperand as_kind(AsmKind kind, AsmOperand reg) { return (AsmOperand){kind, reg.id}; }
static inline const LirRegister *register_info(const Emitter *e, Reg reg) { return &e->lir->registers.items[reg]; }
