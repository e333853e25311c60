/* Runs generated AVX-512 code on a processor without it. Each such instruction traps, Zydis decodes it, and this does
 * what Intel's manual says, on registers of its own. An instruction that it does not know ends the program. */
#define _GNU_SOURCE
#include "base/random.h"

#include <Zydis/Zydis.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 8, ZERO_FLAG = 0x40 };

static _Thread_local uint64_t vectors[32][WIDTH];
static _Thread_local uint8_t masks[8];

typedef struct {
    ZydisDecodedInstruction decoded;
    const ZydisDecodedOperand *operands[4]; /* without the mask */
    greg_t *registers;
} Trap;

static void require(const Trap *trap, bool condition) {
    if (condition) return;
    fprintf(stderr, "The emulator refuses this %s.\n", ZydisMnemonicGetString(trap->decoded.mnemonic));
    abort();
}

static greg_t *general(const Trap *trap, ZydisRegister reg) {
    static const int ORDER[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
    return &trap->registers[ORDER[ZydisRegisterGetId(reg)]];
}

static char *address(const Trap *trap, const ZydisDecodedOperand *operand, int lane) {
    ZydisRegister index = operand->mem.index;
    uint64_t at = (uint64_t)(*general(trap, operand->mem.base) + operand->mem.disp.value);
    if (ZydisRegisterGetClass(index) == ZYDIS_REGCLASS_ZMM)
        at += vectors[ZydisRegisterGetId(index)][lane] * operand->mem.scale;
    else if (index)
        at += (uint64_t)*general(trap, index) * operand->mem.scale;
    bool aligned = trap->decoded.mnemonic == ZYDIS_MNEMONIC_VMOVAPD;
    require(trap, !aligned || at % sizeof vectors[0] == 0);
    return (char *)(uintptr_t)at;
}

static bool is_in(const ZydisDecodedOperand *operand, ZydisRegisterClass class) {
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER && ZydisRegisterGetClass(operand->reg.value) == class;
}

/* Memory with one element gives it to every lane. */
static uint64_t input(const Trap *trap, int n, int lane) {
    const ZydisDecodedOperand *operand = trap->operands[n];
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) return operand->imm.value.u;
    if (is_in(operand, ZYDIS_REGCLASS_ZMM)) return vectors[ZydisRegisterGetId(operand->reg.value)][lane];
    if (is_in(operand, ZYDIS_REGCLASS_MASK)) return masks[ZydisRegisterGetId(operand->reg.value)];
    if (is_in(operand, ZYDIS_REGCLASS_GPR64)) return (uint64_t)*general(trap, operand->reg.value);
    require(trap, operand->type == ZYDIS_OPERAND_TYPE_MEMORY);
    size_t size = operand->size / 8, step = 0;
    if (size > sizeof(uint64_t)) step = size /= WIDTH;
    uint64_t bits = 0;
    memcpy(&bits, address(trap, operand, lane) + step * (size_t)lane, size);
    return bits;
}

#define BITS(n) input(trap, n, lane)
#define NUMBER(n) double_of(BITS(n))

static uint64_t compute(const Trap *trap, int lane) {
    switch (trap->decoded.mnemonic) {
    case ZYDIS_MNEMONIC_KMOVB:
    case ZYDIS_MNEMONIC_VMOVAPD:
    case ZYDIS_MNEMONIC_VMOVUPD:
    case ZYDIS_MNEMONIC_VBROADCASTSD:
    case ZYDIS_MNEMONIC_VPBROADCASTQ:
    case ZYDIS_MNEMONIC_VPMOVZXDQ:
    case ZYDIS_MNEMONIC_VGATHERQPD: return BITS(1);
    case ZYDIS_MNEMONIC_VBROADCASTSS: return BITS(1) << 32 | BITS(1);
    case ZYDIS_MNEMONIC_VBLENDMPD: return BITS(2);
    case ZYDIS_MNEMONIC_KANDB:
    case ZYDIS_MNEMONIC_VANDPD: return BITS(1) & BITS(2);
    case ZYDIS_MNEMONIC_KANDNB:
    case ZYDIS_MNEMONIC_VANDNPD: return ~BITS(1) & BITS(2);
    case ZYDIS_MNEMONIC_KORB:
    case ZYDIS_MNEMONIC_VORPD: return BITS(1) | BITS(2);
    case ZYDIS_MNEMONIC_KXORB:
    case ZYDIS_MNEMONIC_VXORPD: return BITS(1) ^ BITS(2);
    case ZYDIS_MNEMONIC_KXNORB: return ~(BITS(1) ^ BITS(2));
    case ZYDIS_MNEMONIC_VPADDQ: return BITS(1) + BITS(2);
    case ZYDIS_MNEMONIC_VPSUBQ: return BITS(1) - BITS(2);
    case ZYDIS_MNEMONIC_VPMULLQ: return BITS(1) * BITS(2);
    case ZYDIS_MNEMONIC_VPSLLQ: return BITS(1) << BITS(2);
    case ZYDIS_MNEMONIC_VPSRLQ: return BITS(1) >> BITS(2);
    case ZYDIS_MNEMONIC_VPCMPEQQ: return BITS(1) == BITS(2);
    case ZYDIS_MNEMONIC_VPCMPGTQ: return (int64_t)BITS(1) > (int64_t)BITS(2);
    case ZYDIS_MNEMONIC_VADDPD: return bits_of(NUMBER(1) + NUMBER(2));
    case ZYDIS_MNEMONIC_VSUBPD: return bits_of(NUMBER(1) - NUMBER(2));
    case ZYDIS_MNEMONIC_VMULPD: return bits_of(NUMBER(1) * NUMBER(2));
    case ZYDIS_MNEMONIC_VDIVPD: return bits_of(NUMBER(1) / NUMBER(2));
    case ZYDIS_MNEMONIC_VMINPD: return NUMBER(1) < NUMBER(2) ? BITS(1) : BITS(2);
    case ZYDIS_MNEMONIC_VMAXPD: return NUMBER(1) > NUMBER(2) ? BITS(1) : BITS(2);
    case ZYDIS_MNEMONIC_VSQRTPD: return bits_of(sqrt(NUMBER(1)));
    case ZYDIS_MNEMONIC_VRNDSCALEPD: require(trap, (BITS(2) & 0xf7) == 1); return bits_of(floor(NUMBER(1)));
    default:
        require(trap, trap->decoded.mnemonic == ZYDIS_MNEMONIC_VCMPPD && (BITS(3) & 15) <= 2);
        return (BITS(3) & 15) == 0 ? NUMBER(1) == NUMBER(2)
               : BITS(3) & 1       ? NUMBER(1) < NUMBER(2)
                                   : NUMBER(1) <= NUMBER(2);
    }
}

static void run_on_masks(const Trap *trap) {
    const ZydisDecodedOperand *to = trap->operands[0];
    if (trap->decoded.mnemonic == ZYDIS_MNEMONIC_KORTESTB) {
        greg_t zero = input(trap, 0, 0) | input(trap, 1, 0) ? 0 : ZERO_FLAG;
        trap->registers[REG_EFL] = (trap->registers[REG_EFL] & ~ZERO_FLAG) | zero;
        return;
    }
    uint8_t result = (uint8_t)compute(trap, 0);
    if (is_in(to, ZYDIS_REGCLASS_MASK))
        masks[ZydisRegisterGetId(to->reg.value)] = result;
    else if (is_in(to, ZYDIS_REGCLASS_GPR32))
        *general(trap, to->reg.value) = result;
    else
        *address(trap, to, 0) = (char)result;
}

static void run_on_vectors(const Trap *trap) {
    const ZydisDecodedOperand *to = trap->operands[0];
    require(trap, trap->decoded.avx.vector_length == 512);
    int k = (uint8_t)ZydisRegisterGetId(trap->decoded.avx.mask.reg);
    bool blends = trap->decoded.mnemonic == ZYDIS_MNEMONIC_VBLENDMPD;
    bool zeroing = trap->decoded.avx.mask.mode == ZYDIS_MASK_MODE_ZEROING;
    uint64_t result[WIDTH];
    unsigned bits = 0;
    for (int lane = 0; lane < WIDTH; lane++) {
        result[lane] = !k || masks[k] >> lane & 1 ? compute(trap, lane) : zeroing ? 0 : BITS(blends);
        bits |= (unsigned)(result[lane] & 1) << lane;
    }
    if (trap->decoded.mnemonic == ZYDIS_MNEMONIC_VGATHERQPD) masks[k] = 0;
    if (is_in(to, ZYDIS_REGCLASS_MASK))
        masks[ZydisRegisterGetId(to->reg.value)] = (uint8_t)bits;
    else if (is_in(to, ZYDIS_REGCLASS_ZMM))
        memcpy(vectors[ZydisRegisterGetId(to->reg.value)], result, sizeof result);
    else
        memcpy(address(trap, to, 0), result, sizeof result);
}

static void emulate(int signal, siginfo_t *info, void *context) {
    Trap trap = {.registers = ((ucontext_t *)context)->uc_mcontext.gregs};
    ZydisDecoder decoder;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    require(&trap, ZYAN_SUCCESS(ZydisDecoderDecodeFull(&decoder, info->si_addr, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                                       &trap.decoded, operands)));
    for (int i = 0, count = 0; i < trap.decoded.operand_count_visible; i++)
        if (operands[i].encoding != ZYDIS_OPERAND_ENCODING_MASK) trap.operands[count++] = &operands[i];
    (trap.decoded.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX ? run_on_vectors : run_on_masks)(&trap);
    trap.registers[REG_RIP] += trap.decoded.length;
}

/* The linker puts it in place of target_width. */
int __wrap_target_width(void);  // NOLINT(bugprone-reserved-identifier)
int __wrap_target_width(void) { // NOLINT(bugprone-reserved-identifier)
    sigaction(SIGILL, &(struct sigaction){.sa_sigaction = emulate, .sa_flags = SA_SIGINFO}, NULL);
    return WIDTH;
}
