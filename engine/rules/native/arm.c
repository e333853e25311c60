/* 64-bit Arm with NEON, at widths of 1 and 2. Masks are in vector registers. With one lane, the upper half of a
 * register holds rubbish. */
#include "rules/native/target.h"

#if defined(THRONG_NATIVE) && defined(__aarch64__)

/* x16 and x17 hold integers from the frame, and x15 whatever else an instruction needs. x18 is the platform's. */
enum { SPARE = 15, FIRST_SCRATCH = 16, FRAME = 19, LINK = 30, STACK = 31 };
enum { FIRST_SAVED = 19, SAVED = 12, FIRST_SAVED_DOUBLE = 8, SAVED_DOUBLES = 8, MAX_SCALED_OFFSET = 4095 };

int target_width(void) { return 2; }
const char *target_name(int width) { return "neon"; }

/* A call preserves only the lower halves of v8 to v15. v0 to v2 are for scratch. */
const RegisterFile *target_registers(int width) {
    enum { KEPT = 0x1ff << 20 };
    static const RegisterFile NEON = {LIR_LANES, {0x7fff | KEPT, 0xfffffff8}, {KEPT}, FRAME};
    return &NEON;
}

static bool is_scalar(const Emitter *e) { return e->lir->width == 1; }
static AsmOperand general(int id) { return (AsmOperand){ASM_R64, id}; }
static AsmOperand vector(int id) { return (AsmOperand){ASM_2D, id}; }
static AsmOperand bytes(AsmOperand reg) { return as_kind(ASM_16B, reg); }
static AsmOperand low(AsmOperand reg) { return as_kind(ASM_D, reg); }
static AsmOperand upper(AsmOperand reg) { return (AsmOperand){ASM_D_LANE, reg.id, 1}; }
static AsmOperand physical(LirClass class, int id) { return class == LIR_INTEGER ? general(id) : vector(id); }
static AsmOperand scratch(LirClass class, int n) {
    return physical(class, class == LIR_INTEGER ? FIRST_SCRATCH + n : n);
}

static void add_offset(Emitter *e, AsmOperand to, AsmOperand base, int64_t offset) {
    bool fits = offset >= 0 && offset <= MAX_SCALED_OFFSET;
    if (!fits) EMIT("mov", general(SPARE), immediate(offset));
    EMIT("add", to, base, fits ? immediate(offset) : general(SPARE));
}

static AsmOperand memory(Emitter *e, int base, int64_t offset, int size) {
    if (offset >= 0 && offset % size == 0 && offset / size <= MAX_SCALED_OFFSET)
        return (AsmOperand){ASM_MEMORY, base, offset};
    EMIT("mov", general(SPARE), immediate(offset));
    return (AsmOperand){ASM_MEMORY, base, 0, ASM_R64, SPARE};
}

static void transfer(Emitter *e, AsmOperand reg, int32_t slot, bool to_frame) {
    bool integer = reg.kind == ASM_R64;
    AsmOperand at = memory(e, FRAME, slot, integer ? 8 : 16);
    EMIT(to_frame ? "str" : "ldr", integer ? reg : as_kind(ASM_Q, reg), at);
}

void target_transfer(Emitter *e, LirClass bank, int number, int32_t slot, bool to_frame) {
    transfer(e, physical(bank, number), slot, to_frame);
}

static void move(Emitter *e, AsmOperand to, AsmOperand from) {
    if (to.id != from.id) to.kind == ASM_R64 ? EMIT("mov", to, from) : EMIT("mov", bytes(to), bytes(from));
}

static AsmOperand in_register_or(Emitter *e, Reg reg, AsmOperand spare) {
    const LirRegister *info = register_info(e, reg);
    Home home = e->allocation->homes[reg];
    if (home.number != IN_FRAME) return physical(info->class, home.number);
    if (is_immediate(info))
        EMIT("mov", spare, immediate((int64_t)info->bits));
    else
        transfer(e, spare, home.slot, false);
    return spare;
}

/* In its own register, or else in the n-th for scratch. */
static AsmOperand in_register(Emitter *e, Reg reg, int n) {
    return in_register_or(e, reg, scratch(register_info(e, reg)->class, n));
}

/* The same, or an immediate if an addition or a comparison can hold it. */
static AsmOperand addend(Emitter *e, Reg reg) {
    const LirRegister *info = register_info(e, reg);
    return is_immediate(info) && info->bits <= MAX_SCALED_OFFSET ? immediate((int64_t)info->bits)
                                                                 : in_register(e, reg, 1);
}

static void transfer_saved(Emitter *e, const char *name) {
    for (int i = 0; i < SAVED + SAVED_DOUBLES; i += 2) {
        AsmOperand first = i < SAVED ? general(FIRST_SAVED + i) : (AsmOperand){ASM_D, FIRST_SAVED_DOUBLE + i - SAVED};
        EMIT(name, first, {first.kind, first.id + 1}, {ASM_MEMORY, STACK, (int64_t)i * 8});
    }
}

void target_enter(Emitter *e) {
    EMIT("sub", general(STACK), general(STACK), immediate((int64_t)(SAVED + SAVED_DOUBLES) * 8));
    transfer_saved(e, "stp");
    EMIT("mov", general(FRAME), general(0));
}

void target_set_result(Emitter *e, int result) { EMIT("mov", general(0), immediate(result)); }

void target_leave(Emitter *e) {
    transfer_saved(e, "ldp");
    EMIT("add", general(STACK), general(STACK), immediate((int64_t)(SAVED + SAVED_DOUBLES) * 8));
    EMIT("ret", general(LINK));
}

void target_jump(Emitter *e, int label) { EMIT("b", label_operand(label)); }

void target_branch(Emitter *e, const LirInstruction *instruction, bool outcome, int label) {
    /* After a NaN, none of the first of each pair holds. */
    static const char *const JUMPS[][2] = {[LIR_LESS] = {"b.mi", "b.pl"},
                                           [LIR_LESS_EQUAL] = {"b.ls", "b.hi"},
                                           [LIR_EQUAL] = {"b.eq", "b.ne"},
                                           [LIR_INT_LESS] = {"b.lt", "b.ge"},
                                           [LIR_INT_EQUAL] = {"b.eq", "b.ne"}};
    AsmOperand x = in_register(e, instruction->in[0], 0);
    if (instruction->test == LIR_MASK_BITS) {
        if (!is_scalar(e)) EMIT("umaxp", {ASM_4S, 0}, as_kind(ASM_4S, x), as_kind(ASM_4S, x));
        EMIT("fmov", general(SPARE), low(is_scalar(e) ? x : vector(0)));
        EMIT(outcome ? "cbnz" : "cbz", general(SPARE), label_operand(label));
        return;
    }
    x.kind == ASM_R64 ? EMIT("cmp", x, addend(e, instruction->in[1]))
                      : EMIT("fcmp", low(x), low(in_register(e, instruction->in[1], 1)));
    EMIT(JUMPS[instruction->test][!outcome], label_operand(label));
}

void target_call(Emitter *e, const LirInstruction *instruction, int label_if_false) {
    move(e, general(2), in_register_or(e, instruction->in[0], general(2)));
    transfer(e, general(0), offsetof(LirFrame, worker), false);
    add_offset(e, general(1), general(FRAME), instruction->offset);
    EMIT("mov", general(FIRST_SCRATCH), immediate((int64_t)(uintptr_t)instruction->function));
    EMIT("blr", general(FIRST_SCRATCH));
    EMIT("tst", {ASM_R32, 0}, immediate(UINT8_MAX));
    EMIT("b.eq", label_operand(label_if_false));
}

/* The address but for its offset. */
static AsmOperand indexed(Emitter *e, const LirInstruction *instruction) {
    AsmOperand base = in_register(e, instruction->in[0], 0);
    if (!instruction->in[1]) return base;
    EMIT("add", general(FIRST_SCRATCH), base, in_register(e, instruction->in[1], 1), immediate(instruction->shift));
    return general(FIRST_SCRATCH);
}

static void access_memory(Emitter *e, const LirInstruction *instruction, AsmOperand reg) {
    LirOp op = instruction->op;
    AsmOperand base = indexed(e, instruction);
    if (op >= LIR_STORE) reg = in_register(e, instruction->in[2], 1);
    if (op == LIR_LOAD_HALVES || (op == LIR_LOAD_SPLAT && !is_scalar(e))) {
        if (instruction->offset) add_offset(e, general(FIRST_SCRATCH), base, instruction->offset);
        EMIT("ld1r", as_kind(op == LIR_LOAD_HALVES ? ASM_4S : ASM_2D, reg),
             {ASM_MEMORY, instruction->offset ? FIRST_SCRATCH : base.id});
        return;
    }
    bool integer = reg.kind == ASM_R64;
    int size = integer ? instruction->size : is_scalar(e) || op == LIR_LOAD_WIDEN ? 8 : 16;
    AsmKind kind = integer ? size == 8 ? ASM_R64 : ASM_R32 : size == 8 ? ASM_D : ASM_Q;
    AsmOperand at = memory(e, base.id, instruction->offset, size);
    EMIT(op >= LIR_STORE ? "str" : size == 1 ? "ldrb" : "ldr", as_kind(kind, reg), at);
    if (op == LIR_LOAD_WIDEN) EMIT("ushll", reg, as_kind(ASM_2S, reg), immediate(0));
}

static void gather(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    AsmOperand indexes = in_register(e, instruction->in[1], 1), base = in_register(e, instruction->in[0], 0);
    AsmOperand first = general(SPARE), second = scratch(LIR_INTEGER, 1);
    if (instruction->offset) {
        add_offset(e, general(FIRST_SCRATCH), base, instruction->offset);
        base = general(FIRST_SCRATCH);
    }
    EMIT("fmov", first, low(indexes));
    EMIT("umov", second, upper(indexes));
    EMIT("add", first, base, first, immediate(instruction->shift));
    EMIT("add", second, base, second, immediate(instruction->shift));
    EMIT("ldr", low(to), {ASM_MEMORY, first.id});
    EMIT("ld1", upper(to), {ASM_MEMORY, second.id});
}

static void convert(Emitter *e, LirOp op, AsmOperand to, AsmOperand x) {
    switch (op) {
    case LIR_SPLAT: EMIT("dup", to, x); break;
    case LIR_TO_INTEGER: EMIT("fcvtzs", to, low(x)); break;
    case LIR_TO_NUMBER: EMIT("scvtf", low(to), x); break;
    default: EMIT("fmov", to, low(x));
    }
    if (op != LIR_MASK_BITS) return;
    EMIT("and", to, to, immediate(1));
    if (is_scalar(e)) return;
    EMIT("umov", general(SPARE), upper(x));
    EMIT("and", general(SPARE), general(SPARE), immediate(2));
    EMIT("orr", to, to, general(SPARE));
}

/* The mask may be in the third register for scratch, which this may change. */
static void choose(Emitter *e, AsmOperand to, AsmOperand yes, AsmOperand no, AsmOperand mask) {
    if (to.id == no.id) {
        EMIT("bit", bytes(to), bytes(yes), bytes(mask));
    } else if (to.id == yes.id) {
        EMIT("bif", bytes(to), bytes(no), bytes(mask));
    } else {
        move(e, to, mask);
        EMIT("bsl", bytes(to), bytes(yes), bytes(no));
    }
}

/* NEON multiplies no 64-bit integers. */
static void multiply_integers(Emitter *e, AsmOperand to, AsmOperand x, AsmOperand y) {
    AsmOperand first = scratch(LIR_INTEGER, 0), second = scratch(LIR_INTEGER, 1);
    EMIT("fmov", first, low(x));
    EMIT("fmov", general(SPARE), low(y));
    EMIT("mul", first, first, general(SPARE));
    EMIT("umov", second, upper(x));
    EMIT("umov", general(SPARE), upper(y));
    EMIT("mul", second, second, general(SPARE));
    EMIT("fmov", low(to), first);
    EMIT("ins", upper(to), second);
}

static void calculate(Emitter *e, const LirInstruction *instruction, AsmOperand to) {
    static const struct {
        const char *name, *on_integers;
        bool bitwise, swapped;
    } FORMS[] = {
        [LIR_AND] = {"and", "and", true},
        [LIR_OR] = {"orr", "orr", true},
        [LIR_XOR] = {"eor", "eor", true},
        [LIR_AND_NOT] = {"bic", "bic", true},
        [LIR_INT_ADD] = {"add", "add"},
        [LIR_INT_SUBTRACT] = {"sub", "sub"},
        [LIR_INT_MULTIPLY] = {NULL, "mul"},
        [LIR_SHIFT_LEFT] = {"shl", "lsl"},
        [LIR_SHIFT_RIGHT] = {"ushr", "lsr"},
        [LIR_ADD] = {"fadd"},
        [LIR_SUBTRACT] = {"fsub"},
        [LIR_MULTIPLY] = {"fmul"},
        [LIR_DIVIDE] = {"fdiv"},
        [LIR_SQRT] = {"fsqrt"},
        [LIR_FLOOR] = {"frintm"},
        [LIR_LESS] = {"fcmgt", .swapped = true},
        [LIR_LESS_EQUAL] = {"fcmge", .swapped = true},
        [LIR_EQUAL] = {"fcmeq"},
        [LIR_INT_LESS] = {"cmgt", .swapped = true},
        [LIR_INT_EQUAL] = {"cmeq"},
        [LIR_ADD_WHERE] = {"fadd"},
        [LIR_SUBTRACT_WHERE] = {"fsub"},
    };
    LirOp op = instruction->op;
    const Reg *in = instruction->in;
    bool adds = to.kind == ASM_R64 && (op == LIR_INT_ADD || op == LIR_INT_SUBTRACT);
    AsmOperand x = in_register(e, in[0], 0), y = {0}, spare = vector(2),
               mask = in[2] ? in_register(e, in[2], 2) : spare;
    if (in[1]) y = adds ? addend(e, in[1]) : in_register(e, in[1], 1);
    if (op == LIR_SHIFT_LEFT || op == LIR_SHIFT_RIGHT) y = immediate(instruction->shift);
    if (to.kind == ASM_R64) {
        EMIT(FORMS[op].on_integers, to, x, y);
    } else if (op == LIR_INT_MULTIPLY) {
        multiply_integers(e, to, x, y);
    } else if (op == LIR_MIN || op == LIR_MAX || op == LIR_SELECT) {
        if (op != LIR_SELECT) EMIT("fcmgt", mask, op == LIR_MIN ? x : y, op == LIR_MIN ? y : x);
        op == LIR_SELECT ? choose(e, to, x, y, mask) : choose(e, to, y, x, mask);
    } else if (op == LIR_KEEP) {
        EMIT("and", bytes(to), bytes(x), bytes(mask));
    } else if (in[2]) {
        EMIT("and", bytes(spare), bytes(y), bytes(mask));
        EMIT(FORMS[op].name, to, x, spare);
    } else if (FORMS[op].bitwise) {
        EMIT(FORMS[op].name, bytes(to), bytes(x), bytes(y));
    } else if (is_scalar(e) && op >= LIR_ADD && op <= LIR_FLOOR) {
        EMIT(FORMS[op].name, low(to), low(x), in[1] ? low(y) : y);
    } else {
        EMIT(FORMS[op].name, to, FORMS[op].swapped ? y : x, FORMS[op].swapped ? x : y);
    }
}

void target_operate(Emitter *e, const LirInstruction *instruction) {
    LirOp op = instruction->op;
    if (op >= LIR_STORE) {
        access_memory(e, instruction, (AsmOperand){0});
        return;
    }
    if (op == LIR_MOVE && instruction->out == instruction->in[0]) return;
    LirClass class = register_info(e, instruction->out)->class;
    Home home = e->allocation->homes[instruction->out];
    AsmOperand to = home.number == IN_FRAME ? scratch(class, 0) : physical(class, home.number);
    if (op == LIR_MOVE)
        move(e, to, in_register_or(e, instruction->in[0], to));
    else if (op == LIR_GATHER)
        gather(e, instruction, to);
    else if (op >= LIR_LOAD)
        access_memory(e, instruction, to);
    else if (op >= LIR_SPLAT)
        convert(e, op, to, in_register(e, instruction->in[0], 0));
    else
        calculate(e, instruction, to);
    if (home.number == IN_FRAME) transfer(e, to, home.slot, true);
}

#endif
