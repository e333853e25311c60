/* x86-64 with the System V calling convention. AVX2 serves widths of 1 and 4, with masks in vector registers, and
 * AVX-512 a width of 8, with masks in k registers. */
#include "rules/native/target.h"

#if defined(THRONG_NATIVE) && defined(__x86_64__)

enum { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R12 = 12, R13, R14, R15 };
enum { EQUAL_QUIET = 0, LESS_QUIET = 0x11, LESS_EQUAL_QUIET = 0x12, ROUND_DOWN_QUIET = 9, HIGH_HALVES = 0xf5 };
static const int PRESERVED[] = {RBX, RBP, R12, R13, R14, R15};

int target_width(void) { return simd_level() == SIMD_AVX512 ? 8 : simd_level() == SIMD_AVX2 ? 4 : 0; }
const char *target_name(int width) { return width == 8 ? "avx512" : "avx2"; }

/* The first two of each bank are for scratch; k0 cannot be a mask, so there they are k1 and k2. */
const RegisterFile *target_registers(int width) {
    enum { KEPT = 1 << RBP | 0xf << R12, GENERAL = 0xffff & ~(1 << RAX | 1 << RCX | 1 << RBX | 1 << RSP) };
    static const RegisterFile AVX2 = {LIR_LANES, {GENERAL, 0xfffc}, {KEPT}, RBX};
    static const RegisterFile AVX512 = {LIR_MASK, {GENERAL, 0xfffffffc, 0xf8}, {KEPT}, RBX};
    return width == 8 ? &AVX512 : &AVX2;
}

static bool is_scalar(const Emitter *e) { return e->lir->width == 1; }
static bool has_k(const Emitter *e) { return e->lir->width == 8; }
#define FLOATING(name) (is_scalar(e) ? name "sd" : name "pd")

static AsmOperand general(int id) { return (AsmOperand){ASM_R64, id}; }
static AsmOperand in_frame(int64_t offset) { return (AsmOperand){ASM_MEMORY, RBX, offset}; }
static bool is_memory(AsmOperand operand) { return operand.kind == ASM_MEMORY; }
static bool is_same(AsmOperand x, AsmOperand y) { return x.kind == y.kind && x.id == y.id && x.value == y.value; }

static AsmOperand sized(AsmOperand memory, int size) {
    memory.size = size;
    return memory;
}

static AsmOperand physical(const Emitter *e, LirClass class, int number) {
    if (class == LIR_INTEGER) return general(number);
    if (has_k(e)) return (AsmOperand){class == LIR_MASK ? ASM_K : ASM_ZMM, number};
    return (AsmOperand){is_scalar(e) ? ASM_XMM : ASM_YMM, number};
}

static AsmOperand scratch(const Emitter *e, LirClass class, int n) {
    return physical(e, class, n + (class == LIR_MASK && has_k(e)));
}

/* A register, memory, or a small integer. */
static AsmOperand operand(const Emitter *e, Reg reg) {
    const LirRegister *info = register_info(e, reg);
    Home home = e->allocation->homes[reg];
    if (is_immediate(info)) return immediate((int64_t)info->bits);
    if (home.number != IN_FRAME) return physical(e, info->class, home.number);
    return sized(in_frame(home.slot), info->class == LIR_INTEGER ? 8 : 0);
}

static void move(Emitter *e, AsmOperand to, AsmOperand from) {
    AsmKind kind = is_memory(to) ? from.kind : to.kind;
    if (!is_same(to, from)) EMIT(kind == ASM_K ? "kmovb" : kind >= ASM_XMM ? "vmovapd" : "mov", to, from);
}

static AsmOperand loaded(Emitter *e, AsmOperand value, AsmOperand spare) {
    if (value.kind >= ASM_R8) return value;
    move(e, spare, value);
    return spare;
}

/* In its own register, or else in the n-th for scratch. */
static AsmOperand in_register(Emitter *e, Reg reg, int n) {
    return loaded(e, operand(e, reg), scratch(e, register_info(e, reg)->class, n));
}

static AsmOperand under(AsmOperand destination, AsmOperand mask, bool zeroing) {
    destination.mask = mask.id;
    destination.zeroing = zeroing;
    return destination;
}

void target_transfer(Emitter *e, LirClass bank, int number, int32_t slot, bool to_frame) {
    AsmOperand reg = physical(e, bank, number);
    move(e, to_frame ? in_frame(slot) : reg, to_frame ? reg : in_frame(slot));
}

void target_enter(Emitter *e) {
    EMIT("endbr64", {0});
    for (size_t i = 0; i < COUNT_OF(PRESERVED); i++) EMIT("push", general(PRESERVED[i]));
    EMIT("push", general(RAX)); /* aligns the stack */
    EMIT("mov", general(RBX), general(RDI));
}

void target_set_result(Emitter *e, int result) { EMIT("mov", {ASM_R32, RAX}, immediate(result)); }

void target_leave(Emitter *e) {
    EMIT("pop", general(RCX));
    for (size_t i = COUNT_OF(PRESERVED); i-- > 0;) EMIT("pop", general(PRESERVED[i]));
    EMIT("vzeroupper", {0});
    EMIT("ret", {0});
}

void target_jump(Emitter *e, int label) { EMIT("jmp", label_operand(label)); }

/* With one lane, the upper half of a register holds rubbish. */
static void mask_bits(Emitter *e, AsmOperand to, Reg mask) {
    EMIT(has_k(e) ? "kmovb" : "vmovmskpd", as_kind(ASM_R32, to), in_register(e, mask, 0));
    if (is_scalar(e)) EMIT("and", as_kind(ASM_R32, to), immediate(1));
}

void target_branch(Emitter *e, const LirInstruction *instruction, bool outcome, int label) {
    AsmOperand to = label_operand(label), x;
    const Reg *in = instruction->in;
    switch (instruction->test) {
    case LIR_MASK_BITS:
        if (is_scalar(e)) {
            mask_bits(e, general(RAX), in[0]);
        } else {
            x = in_register(e, in[0], 0);
            EMIT(has_k(e) ? "kortestb" : "vtestpd", x, x);
        }
        EMIT(outcome ? "jne" : "je", to);
        break;
    case LIR_INT_LESS:
    case LIR_INT_EQUAL:
        x = operand(e, in[1]);
        EMIT("cmp",
             x.kind == ASM_IMMEDIATE && !register_info(e, in[0])->constant ? operand(e, in[0])
                                                                           : in_register(e, in[0], 0),
             x);
        EMIT(instruction->test == LIR_INT_LESS ? outcome ? "jl" : "jge" : outcome ? "je" : "jne", to);
        break;
    default: /* a NaN sets the flags of "below" and "equal", and the parity flag */
        EMIT("vucomisd", in_register(e, in[1], 0), operand(e, in[0]));
        if (instruction->test != LIR_EQUAL) {
            EMIT(instruction->test == LIR_LESS ? outcome ? "ja" : "jbe" : outcome ? "jae" : "jb", to);
        } else if (outcome) {
            int unordered = assembler_label(e->assembler);
            EMIT("jp", label_operand(unordered));
            EMIT("je", to);
            assembler_bind(e->assembler, unordered);
        } else {
            EMIT("jne", to);
            EMIT("jp", to);
        }
    }
}

void target_call(Emitter *e, const LirInstruction *instruction, int label_if_false) {
    move(e, general(RDX), operand(e, instruction->in[0]));
    EMIT("mov", general(RDI), in_frame(offsetof(LirFrame, worker)));
    EMIT("lea", general(RSI), in_frame(instruction->offset));
    EMIT("mov", general(RAX), immediate((int64_t)(uintptr_t)instruction->function));
    if (!is_scalar(e)) EMIT("vzeroupper", {0});
    EMIT("call", general(RAX));
    EMIT("test", {ASM_R8, RAX}, {ASM_R8, RAX});
    EMIT("je", label_operand(label_if_false));
}

static AsmOperand address(Emitter *e, const LirInstruction *instruction) {
    AsmOperand memory = {ASM_MEMORY, in_register(e, instruction->in[0], 1).id, instruction->offset};
    if (!instruction->in[1]) return memory;
    AsmOperand index = in_register(e, instruction->in[1], 0);
    return (AsmOperand){ASM_MEMORY, memory.id, memory.value, index.kind, index.id, instruction->shift};
}

/* Before AVX-512, plain loads beat the gather instruction on most processors. */
static void gather(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    if (has_k(e)) {
        AsmOperand every = scratch(e, LIR_MASK, 0), result = scratch(e, LIR_LANES, 1), from = address(e, instruction);
        EMIT("kxnorb", every, every, every);
        EMIT("vxorpd", result, result, result);
        EMIT("vgatherqpd", under(result, every, false), from);
        move(e, to, result);
        return;
    }
    AsmOperand indexes = operand(e, instruction->in[1]), high = {ASM_XMM, 1};
    if (!is_memory(indexes)) {
        move(e, in_frame(e->allocation->scratch), indexes);
        indexes = in_frame(e->allocation->scratch);
    }
    int base = in_register(e, instruction->in[0], 1).id;
    AsmOperand from = {ASM_MEMORY, base, instruction->offset, ASM_R64, RAX, instruction->shift};
    for (int lane = 0; lane < 4; lane++) {
        AsmOperand half = lane < 2 ? as_kind(ASM_XMM, to) : high;
        EMIT("mov", general(RAX), in_frame(indexes.value + (int64_t)lane * 8));
        lane % 2 ? EMIT("vmovhpd", half, half, from) : EMIT("vmovsd", half, from);
    }
    EMIT("vinsertf128", to, to, high, immediate(1));
}

static void load(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    AsmOperand from = address(e, instruction);
    switch (instruction->op) {
    case LIR_LOAD:
        EMIT(instruction->size == 1 ? "movzx" : "mov", instruction->size < 8 ? as_kind(ASM_R32, to) : to,
             sized(from, instruction->size));
        break;
    case LIR_LOAD_LANES: EMIT(is_scalar(e) ? "vmovsd" : "vmovupd", to, from); break;
    case LIR_LOAD_SPLAT: EMIT(is_scalar(e) ? "vmovsd" : "vbroadcastsd", to, from); break;
    case LIR_LOAD_HALVES: EMIT("vbroadcastss", to, from); break;
    default: EMIT("vpmovzxdq", to, from);
    }
}

static void store(Emitter *e, const LirInstruction *instruction) {
    AsmOperand to = address(e, instruction);
    if (instruction->op == LIR_STORE_LANES) {
        EMIT(is_scalar(e) ? "vmovsd" : "vmovupd", to, in_register(e, instruction->in[2], 0));
        return;
    }
    if (to.index_kind && to.index == RAX) { /* which the value may need */
        EMIT("lea", general(RCX), to);
        to = (AsmOperand){ASM_MEMORY, RCX};
    }
    EMIT("mov", to, as_kind(instruction->size == 4 ? ASM_R32 : ASM_R64, in_register(e, instruction->in[2], 0)));
}

/* Returns where it left the result. */
static AsmOperand operate_on_integers(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    static const char *const NAMES[] = {
        [LIR_AND] = "and",           [LIR_OR] = "or",          [LIR_XOR] = "xor",
        [LIR_AND_NOT] = "and",       [LIR_INT_ADD] = "add",    [LIR_INT_SUBTRACT] = "sub",
        [LIR_INT_MULTIPLY] = "imul", [LIR_SHIFT_LEFT] = "shl", [LIR_SHIFT_RIGHT] = "shr"};
    AsmOperand x = operand(e, instruction->in[0]);
    AsmOperand y = instruction->in[1] ? operand(e, instruction->in[1]) : immediate(instruction->shift);
    if (instruction->op == LIR_AND_NOT) {
        move(e, general(RCX), y);
        y = general(RCX);
        EMIT("not", y);
    }
    if (is_same(to, y) && instruction->op == LIR_INT_SUBTRACT) to = general(RAX);
    if (is_same(to, y)) {
        y = x;
        x = to;
    }
    if (instruction->op == LIR_INT_MULTIPLY && y.kind == ASM_IMMEDIATE) {
        EMIT("imul", to, loaded(e, x, to), y);
    } else {
        move(e, to, x);
        EMIT(NAMES[instruction->op], to, y);
    }
    return to;
}

/* AVX2 multiplies only halves. */
static void multiply_integers(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    AsmOperand x = operand(e, instruction->in[0]), y = operand(e, instruction->in[1]);
    AsmOperand sum = scratch(e, LIR_LANES, 0), part = scratch(e, LIR_LANES, 1);
    EMIT("vpshufd", sum, x, immediate(HIGH_HALVES));
    EMIT("vpmuludq", sum, sum, y);
    EMIT("vpshufd", part, y, immediate(HIGH_HALVES));
    EMIT("vpmuludq", part, part, x);
    EMIT("vpaddq", sum, sum, part);
    EMIT("vpsllq", sum, sum, immediate(32));
    EMIT("vpmuludq", part, loaded(e, x, part), y);
    EMIT("vpaddq", to, sum, part);
}

/* Returns where it left the result. */
static AsmOperand operate_under_mask(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    const Reg *in = instruction->in;
    const char *name = instruction->op == LIR_ADD_WHERE ? FLOATING("vadd") : FLOATING("vsub");
    AsmOperand mask = in_register(e, in[2], 1), spare = scratch(e, LIR_LANES, 1);
    if (instruction->op == LIR_SELECT) {
        AsmOperand no = in_register(e, in[1], 0), yes = operand(e, in[0]);
        has_k(e) ? EMIT("vblendmpd", under(to, mask, false), no, yes) : EMIT("vblendvpd", to, no, yes, mask);
    } else if (instruction->op == LIR_KEEP) {
        AsmOperand x = operand(e, in[0]);
        has_k(e) ? EMIT("vmovapd", under(to, mask, true), x) : EMIT("vandpd", to, mask, x);
    } else if (has_k(e)) {
        if (is_same(to, operand(e, in[1]))) to = scratch(e, LIR_LANES, 0);
        move(e, to, operand(e, in[0]));
        EMIT(name, under(to, mask, false), to, operand(e, in[1]));
    } else {
        EMIT("vandpd", spare, mask, operand(e, in[1]));
        EMIT(name, to, in_register(e, in[0], 0), spare);
    }
    return to;
}

static void convert(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    AsmOperand x = instruction->op == LIR_MASK_BITS ? to : in_register(e, instruction->in[0], 0),
               low = as_kind(ASM_XMM, to);
    switch (instruction->op) {
    case LIR_MASK_BITS: mask_bits(e, to, instruction->in[0]); break;
    case LIR_LANE_BITS: EMIT("vmovq", to, x); break;
    case LIR_TO_INTEGER: EMIT("vcvttsd2si", to, x); break;
    case LIR_TO_NUMBER:
        EMIT("vxorpd", to, to, to); /* or it would wait for the register's last value */
        EMIT("vcvtsi2sd", to, to, x);
        break;
    default:
        if (!has_k(e)) EMIT("vmovq", low, x);
        if (!is_scalar(e)) EMIT("vpbroadcastq", to, has_k(e) ? x : low);
    }
}

static void operate_on_vectors(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    static const struct {
        const char *packed, *scalar, *on_k;
        bool swapped, commutes, has_immediate;
        int immediate;
    } FORMS[] = {
        [LIR_AND] = {"vandpd", NULL, "kandb", .commutes = true},
        [LIR_OR] = {"vorpd", NULL, "korb", .commutes = true},
        [LIR_XOR] = {"vxorpd", NULL, "kxorb", .commutes = true},
        [LIR_AND_NOT] = {"vandnpd", NULL, "kandnb", .swapped = true},
        [LIR_INT_ADD] = {"vpaddq", .commutes = true},
        [LIR_INT_SUBTRACT] = {"vpsubq"},
        [LIR_INT_MULTIPLY] = {"vpmullq", .commutes = true},
        [LIR_SHIFT_LEFT] = {"vpsllq"},
        [LIR_SHIFT_RIGHT] = {"vpsrlq"},
        [LIR_ADD] = {"vaddpd", "vaddsd", .commutes = true},
        [LIR_SUBTRACT] = {"vsubpd", "vsubsd"},
        [LIR_MULTIPLY] = {"vmulpd", "vmulsd", .commutes = true},
        [LIR_DIVIDE] = {"vdivpd", "vdivsd"},
        [LIR_MIN] = {"vminpd", "vminsd", .swapped = true},
        [LIR_MAX] = {"vmaxpd", "vmaxsd", .swapped = true},
        [LIR_LESS] = {"vcmppd", "vcmpsd", .has_immediate = true, LESS_QUIET},
        [LIR_LESS_EQUAL] = {"vcmppd", "vcmpsd", .has_immediate = true, LESS_EQUAL_QUIET},
        [LIR_EQUAL] = {"vcmppd", "vcmpsd", .commutes = true, .has_immediate = true, EQUAL_QUIET},
        [LIR_INT_LESS] = {"vpcmpgtq", .swapped = true},
        [LIR_INT_EQUAL] = {"vpcmpeqq", .commutes = true},
    };
    LirOp op = instruction->op;
    const Reg *in = instruction->in;
    bool swapped = FORMS[op].swapped || (FORMS[op].commutes && is_memory(operand(e, in[0])));
    AsmOperand x = in_register(e, in[swapped], 0), last = {0};
    if (FORMS[op].has_immediate) last = immediate(FORMS[op].immediate);
    if (x.kind == ASM_K)
        EMIT(FORMS[op].on_k, to, x, in_register(e, in[!swapped], 1));
    else if (op == LIR_SQRT)
        is_scalar(e) ? EMIT("vsqrtsd", to, x, x) : EMIT("vsqrtpd", to, x);
    else if (op == LIR_FLOOR && is_scalar(e))
        EMIT("vroundsd", to, x, x, immediate(ROUND_DOWN_QUIET));
    else if (op == LIR_FLOOR)
        EMIT(has_k(e) ? "vrndscalepd" : "vroundpd", to, x, immediate(ROUND_DOWN_QUIET));
    else
        EMIT(is_scalar(e) && FORMS[op].scalar ? FORMS[op].scalar : FORMS[op].packed, to, x,
             in[1] ? operand(e, in[!swapped]) : immediate(instruction->shift), last);
}

void target_operate(Emitter *e, const LirInstruction *instruction) {
    LirOp op = instruction->op;
    if (op >= LIR_STORE) {
        store(e, instruction);
        return;
    }
    LirClass class = register_info(e, instruction->out)->class;
    AsmOperand home = operand(e, instruction->out), to = is_memory(home) ? scratch(e, class, 0) : home;
    if (op == LIR_MOVE)
        to = is_same(home, operand(e, instruction->in[0])) ? home : loaded(e, operand(e, instruction->in[0]), to);
    else if (op == LIR_GATHER)
        gather(e, instruction, to);
    else if (op >= LIR_LOAD)
        load(e, instruction, to);
    else if (op >= LIR_SPLAT)
        convert(e, instruction, to);
    else if (op >= LIR_SELECT)
        to = operate_under_mask(e, instruction, to);
    else if (class == LIR_INTEGER)
        to = operate_on_integers(e, instruction, to);
    else if (op == LIR_INT_MULTIPLY && !has_k(e))
        multiply_integers(e, instruction, to);
    else
        operate_on_vectors(e, instruction, to);
    move(e, home, to);
}

#endif
