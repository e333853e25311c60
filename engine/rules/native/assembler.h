/* asmjit's assembler for this processor, for C. Instructions go by their usual names, with the destination first.
 * The first failure sticks, and assembler_finish reports it. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    ASM_NOTHING,
    ASM_IMMEDIATE,
    ASM_LABEL,
    ASM_MEMORY,
    ASM_R8, /* general registers */
    ASM_R32,
    ASM_R64,
    ASM_XMM, /* x86 */
    ASM_YMM,
    ASM_ZMM,
    ASM_K,
    ASM_D, /* Arm: the whole of a short or a long register, one in lanes, or lane `value` of one */
    ASM_Q,
    ASM_16B,
    ASM_2S,
    ASM_4S,
    ASM_2D,
    ASM_D_LANE,
} AsmKind;

typedef struct {
    AsmKind kind;
    int id;             /* of the register, the base or the label */
    int64_t value;      /* the immediate or the offset */
    AsmKind index_kind; /* if an address has an index */
    int index, shift;
    int size; /* of memory, where no register gives it */
    int mask; /* AVX-512: the k register that a destination is written under, if any */
    bool zeroing;
} AsmOperand;

enum { ASM_MAX_OPERANDS = 4 };

typedef struct Assembler Assembler;

Assembler *assembler_create(void); /* NULL when there is no memory */
void assembler_destroy(Assembler *assembler);

/* The name must be a string literal. On Arm, a conditional branch is named as "b.eq" is. */
void assembler_emit(Assembler *assembler, const char *name, const AsmOperand operands[ASM_MAX_OPERANDS]);
int assembler_label(Assembler *assembler);
void assembler_bind(Assembler *assembler, int label);
void assembler_align(Assembler *assembler, unsigned bytes);
size_t assembler_size(const Assembler *assembler);

/* The code runs at any address, and lasts as long as the assembler. Returns NULL, or the instruction that failed. */
const char *assembler_finish(Assembler *assembler, const void **code, bool *too_large);

#ifdef __cplusplus
}
#endif
