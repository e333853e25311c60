#include "rules/lir/builder.h"

/* Longer code would take more than a blink to make, and would not stay in any processor's cache. */
enum { MAX_INSTRUCTIONS = 60000 };

#define REGISTER(reg) (b->lir->registers.items[reg])
#define FACTS(reg) (b->facts.items[reg])

void builder_must(Builder *b, Status status) {
    if (status != STATUS_OK) longjmp(b->escape, BUILD_NO_MEMORY);
}

static Reg new_register(Builder *b, LirRegister reg) {
    builder_must(b, ARRAY_PUSH(b->lir->registers, reg));
    builder_must(b, ARRAY_PUSH(b->facts, (RegisterFacts){.region = b->region}));
    return (Reg)b->facts.count - 1;
}

static void append(Builder *b, bool to_setup, LirInstruction instruction) {
    LirCode *code = to_setup ? &b->lir->setup : &b->lir->body;
    if (code->count >= MAX_INSTRUCTIONS) longjmp(b->escape, BUILD_TOO_LARGE);
    builder_must(b, ARRAY_PUSH(*code, instruction));
    FACTS(instruction.out).written = (int)b->lir->body.count;
}

void builder_begin(Builder *b, Lir *lir) {
    b->lir = lir;
    builder_must(b, ARRAY_PUSH(b->regions, (BuilderRegion){.open = true}));
    for (Reg reg = NO_REG; reg <= LIR_FRAME; reg++) new_register(b, (LirRegister){LIR_INTEGER});
    b->none = lir_constant(b, LIR_MASK, 0);
    b->all = lir_constant(b, LIR_MASK, UINT64_MAX);
}

void builder_free(Builder *b) {
    ARRAY_FREE(b->facts);
    ARRAY_FREE(b->regions);
}

static Reg chain(Builder *b, Reg *bucket, Reg reg) {
    FACTS(reg).next = *bucket;
    return *bucket = reg;
}

Reg lir_constant(Builder *b, LirClass class, uint64_t bits) {
    Reg *bucket = &b->buckets[hash_mix(bits + class) % BUILDER_BUCKETS];
    for (Reg reg = *bucket; reg; reg = FACTS(reg).next)
        if (REGISTER(reg).constant && REGISTER(reg).class == class && REGISTER(reg).bits == bits) return reg;
    return chain(b, bucket, new_register(b, (LirRegister){class, .constant = true, .bits = bits}));
}

static LirClass result_class(const Builder *b, const LirInstruction *instruction) {
    LirOp op = instruction->op;
    if (op <= LIR_SHIFT_RIGHT) return lir_class(b, instruction->in[0]);
    if (op >= LIR_LESS && op <= LIR_INT_EQUAL) return LIR_MASK;
    return op == LIR_MASK_BITS || op == LIR_LANE_BITS || op == LIR_TO_INTEGER || op == LIR_LOAD ? LIR_INTEGER
                                                                                                : LIR_LANES;
}

static Reg append_result(Builder *b, bool to_setup, LirInstruction instruction) {
    instruction.out = new_register(b, (LirRegister){result_class(b, &instruction), .kept = to_setup});
    append(b, to_setup, instruction);
    FACTS(instruction.out).maker = instruction;
    return instruction.out;
}

static bool same_work(const LirInstruction *x, const LirInstruction *y) {
    return x->op == y->op && !memcmp(x->in, y->in, sizeof x->in) && x->shift == y->shift && x->offset == y->offset;
}

static Reg compute(Builder *b, LirInstruction instruction) {
    bool invariant = true;
    uint64_t hash = instruction.op + ((uint64_t)instruction.offset << 8);
    for (int n = 0; n < 3; n++) {
        Reg reg = instruction.in[n];
        if (lir_changes(b, reg)) return append_result(b, b->in_setup, instruction);
        invariant &= lir_is_invariant(b, reg);
        hash = hash_mix(hash) + (uint64_t)reg;
    }
    Reg *bucket = &b->buckets[hash_mix(hash) % BUILDER_BUCKETS];
    for (Reg reg = *bucket; reg; reg = FACTS(reg).next)
        if (same_work(&FACTS(reg).maker, &instruction) && b->regions.items[FACTS(reg).region].open) return reg;
    Reg result = append_result(b, b->in_setup || invariant, instruction);
    if (invariant && !b->in_setup) FACTS(result).region = 0;
    return chain(b, bucket, result);
}

/* The one of its inputs, or the constant, that it comes to; or NO_REG. */
static Reg fold_logic(Builder *b, LirOp op, Reg x, Reg y) {
    if (op == LIR_AND_NOT) {
        const LirInstruction *maker = &FACTS(y).maker;
        if (x == b->all && maker->op == LIR_AND_NOT && maker->in[0] == x && !lir_changes(b, maker->in[1]))
            return maker->in[1];
        return x == b->none || y == b->all || x == y ? b->none : y == b->none ? x : NO_REG;
    }
    Reg neutral = op == LIR_AND ? b->all : b->none, absorbing = op == LIR_AND ? b->none : b->all;
    if (x == absorbing || y == absorbing) return absorbing;
    return x == neutral ? y : y == neutral || x == y ? x : NO_REG;
}

Reg lir_op(Builder *b, LirOp op, Reg x, Reg y) {
    assert(x && (!y || lir_class(b, x) == lir_class(b, y)));
    Reg folded = op == LIR_AND || op == LIR_OR || op == LIR_AND_NOT ? fold_logic(b, op, x, y) : NO_REG;
    if (folded) return lir_snapshot(b, folded);
    if (op == LIR_MULTIPLY && y == lir_number(b, 1)) return lir_snapshot(b, x);
    if (REGISTER(x).constant && (op == LIR_SPLAT || op == LIR_LANE_BITS))
        return lir_constant(b, op == LIR_SPLAT ? LIR_LANES : LIR_INTEGER, REGISTER(x).bits);
    if (REGISTER(x).constant && op == LIR_MASK_BITS) return lir_integer(b, REGISTER(x).bits >> (64 - b->lir->width));
    return compute(b, (LirInstruction){op, .in = {x, y}});
}

/* What an operation under a mask comes to where that is a constant. */
static LirInstruction under_mask(Builder *b, LirOp op, Reg x, Reg y, Reg mask) {
    if (mask != b->all && mask != b->none) return (LirInstruction){op, .in = {x, y, mask}};
    bool updates = op == LIR_ADD_WHERE || op == LIR_SUBTRACT_WHERE;
    if (updates && mask == b->all) return (LirInstruction){op == LIR_ADD_WHERE ? LIR_ADD : LIR_SUBTRACT, .in = {x, y}};
    return (LirInstruction){LIR_MOVE, .in = {updates || mask == b->all ? x : y ? y : lir_number(b, 0)}};
}

Reg lir_under(Builder *b, LirOp op, Reg x, Reg y, Reg mask) {
    Reg zero = lir_number(b, 0);
    if (op == LIR_SELECT && y == zero) return lir_under(b, LIR_KEEP, x, NO_REG, mask);
    LirInstruction instruction = under_mask(b, op, x, y, mask);
    return instruction.op == LIR_MOVE ? lir_snapshot(b, instruction.in[0]) : compute(b, instruction);
}

Reg lir_shift(Builder *b, LirOp op, Reg x, int shift) {
    return compute(b, (LirInstruction){op, .in = {x}, .shift = (uint8_t)shift});
}

static LirInstruction memory_access(LirOp op, Address address, size_t size) {
    assert(address.offset == (int32_t)address.offset);
    return (LirInstruction){op, .in = {address.base, address.index}, .shift = (uint8_t)address.shift,
                            .size = (uint8_t)size, .offset = (int32_t)address.offset};
}

Reg lir_load(Builder *b, LirOp op, Address address, size_t size) {
    return append_result(b, b->in_setup, memory_access(op, address, size));
}

Reg lir_load_once(Builder *b, LirOp op, Address address, size_t size) {
    return compute(b, memory_access(op, address, size));
}

Reg lir_snapshot(Builder *b, Reg reg) {
    return lir_changes(b, reg) ? append_result(b, b->in_setup, (LirInstruction){LIR_MOVE, .in = {reg}}) : reg;
}

Reg lir_variable(Builder *b, LirClass class) {
    Reg variable = new_register(b, (LirRegister){class, .kept = b->in_setup});
    FACTS(variable).changes = true;
    return variable;
}

void lir_set(Builder *b, Reg variable, LirOp op, Reg x, Reg y, Reg mask) {
    LirInstruction instruction = under_mask(b, op, x, y, mask);
    assert(lir_changes(b, variable) && result_class(b, &instruction) == lir_class(b, variable));
    instruction.out = variable;
    if (instruction.op != LIR_MOVE || instruction.in[0] != variable) append(b, b->in_setup, instruction);
}

Reg lir_freeze(Builder *b, Reg variable) {
    FACTS(variable).changes = false;
    return variable;
}

void lir_store(Builder *b, Address address, Reg value, size_t size) {
    LirInstruction store = memory_access(lir_class(b, value) == LIR_LANES ? LIR_STORE_LANES : LIR_STORE, address, size);
    store.in[2] = value;
    append(b, b->in_setup, store);
}

static int place_number(Builder *b, const Place *place) {
    Lir *lir = b->lir;
    if (!lir->places.count || lir->places.items[lir->places.count - 1] != place)
        builder_must(b, ARRAY_PUSH(lir->places, place));
    return (int)lir->places.count;
}

void lir_call(Builder *b, RoutineFunction *function, Operands operands, Reg lanes, const Place *place) {
    size_t offset = offsetof(LirFrame, calls) + b->lir->calls.count * sizeof operands;
    builder_must(b, ARRAY_PUSH(b->lir->calls, operands));
    Reg bits = lir_op(b, LIR_MASK_BITS, lanes, NO_REG);
    append(b, b->in_setup,
           (LirInstruction){LIR_CALL, .in = {bits}, .offset = (int32_t)offset, .place = place_number(b, place),
                            .function = function});
}

/* Whether an input of the instruction that made `result` still holds what it did then. */
static bool is_unchanged(const Builder *b, Reg input, Reg result) {
    int made = FACTS(result).written;
    return FACTS(input).written < made && (!lir_changes(b, input) || made > b->last_loop);
}

/* With one lane, a branch can do its own comparing. */
Test lir_any(Builder *b, Reg mask) {
    LirInstruction maker = FACTS(mask).maker;
    bool direct = b->lir->width == 1 && !REGISTER(mask).kept && is_unchanged(b, maker.in[0], mask) &&
                  is_unchanged(b, maker.in[1], mask);
    if (direct && maker.op == LIR_AND_NOT && maker.in[0] == b->all) return lir_not(lir_any(b, maker.in[1]));
    if (direct && maker.op >= LIR_LESS && maker.op <= LIR_EQUAL) return (Test){maker.op, maker.in[0], maker.in[1]};
    return (Test){LIR_MASK_BITS, mask};
}

static LirInstruction testing(LirOp op, Test test) {
    return (LirInstruction){op, .in = {test.x, test.y}, .test = test.op, .negated = test.negated};
}

void lir_give_up(Builder *b, Test test, const Place *place) {
    if (test.x == b->none && !test.negated) return;
    LirInstruction instruction = testing(LIR_GIVE_UP, test);
    instruction.place = place_number(b, place);
    append(b, b->in_setup, instruction);
}

static void open_region(Builder *b, LirInstruction instruction) {
    append(b, b->in_setup, instruction);
    builder_must(b, ARRAY_PUSH(b->regions, (BuilderRegion){b->region, true}));
    b->region = (int)b->regions.count - 1;
}

static void close_region(Builder *b, LirInstruction instruction) {
    append(b, b->in_setup, instruction);
    b->regions.items[b->region].open = false;
    b->region = b->regions.items[b->region].outer;
}

void lir_if(Builder *b, Test test) { open_region(b, testing(LIR_IF, test)); }

void lir_if_seldom(Builder *b, Test test) {
    LirInstruction instruction = testing(LIR_IF, test);
    instruction.cold = true;
    open_region(b, instruction);
}

void lir_end_if(Builder *b) { close_region(b, (LirInstruction){LIR_END_IF}); }

void lir_loop(Builder *b) {
    open_region(b, (LirInstruction){LIR_LOOP});
    b->last_loop = (int)b->lir->body.count;
}

void lir_repeat(Builder *b, Test test) { close_region(b, testing(LIR_REPEAT, test)); }

static void count_reads(const LirInstruction *instruction, int *reads, int change) {
    for (int n = 0; n < 3; n++) reads[instruction->in[n]] += instruction->in[n] != instruction->out ? change : 0;
}

/* Backwards, so that one pass drops whole chains, and the branches that they leave empty. */
static void drop_unread(LirCode *code, int *reads) {
    size_t first = code->count;
    for (size_t at = code->count; at-- > 0;) {
        LirInstruction instruction = code->items[at];
        bool empty = instruction.op == LIR_IF && code->items[first].op == LIR_END_IF;
        first += empty;
        if (empty || (instruction.out && !reads[instruction.out]))
            count_reads(&instruction, reads, -1);
        else
            code->items[--first] = instruction;
    }
    code->count -= first;
    if (first) memmove(code->items, code->items + first, code->count * sizeof *code->items);
}

void builder_finish(Builder *b) {
    assert(b->region == 0);
    Lir *lir = b->lir;
    int *reads = memory_new(lir->registers.count, sizeof *reads);
    if (!reads) longjmp(b->escape, BUILD_NO_MEMORY);
    for (size_t at = 0; at < lir->setup.count; at++) count_reads(&lir->setup.items[at], reads, 1);
    for (size_t at = 0; at < lir->body.count; at++) count_reads(&lir->body.items[at], reads, 1);
    drop_unread(&lir->body, reads);
    drop_unread(&lir->setup, reads);
    memory_free(reads);
}
