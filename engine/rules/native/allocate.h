/* Gives each register of the LIR one home for its whole life: a register of the processor, or a slot in the frame.
 *
 * Those that are used most often for the length of their lives choose first. Whatever an innermost loop uses from
 * outside is copied for the loop alone, so that it competes only with the rest of that loop. */
#pragma once
#include "rules/lir/lir.h"

enum { BANKS = 3, BANK_SIZE = 32, IN_FRAME = -1 };

/* A bank is numbered as the class that it holds. Sets of registers have a bit for each. */
typedef struct {
    LirClass mask_bank;
    uint32_t usable[BANKS];
    uint32_t preserved[BANKS]; /* by the C functions that are called */
    int frame;                 /* the one for LIR_FRAME */
} RegisterFile;

typedef struct {
    int number;   /* in its bank, or IN_FRAME */
    int32_t slot; /* then, the offset; 0 if nothing uses it */
} Home;

typedef struct {
    Home *homes;
    uint32_t (*to_save)[BANKS]; /* for each instruction of the body that is a call */
    int32_t slot_size;
    int32_t scratch; /* a slot for any use within one instruction */
    int32_t saves;   /* a slot for each register of each bank */
    int32_t frame_size;
} Allocation;

/* Adds the copies to the body. Call allocation_free whatever it returns. */
Status allocate_registers(Allocation *allocation, Lir *lir, const RegisterFile *file);
void allocation_free(Allocation *allocation);

static inline bool is_immediate(const LirRegister *reg) {
    return reg->constant && reg->class == LIR_INTEGER && reg->bits <= INT32_MAX;
}
