#include "rules/native/allocate.h"

#include <stdlib.h>

/* How often code runs, beside that round it. */
#define IN_LOOP 8.0
#define IN_BRANCH 0.75
#define IN_COLD_BRANCH (1.0 / 64)

/* A life covers the gaps after instructions `begin` to `end` - 1, so a result may take the place of an input. */
typedef struct {
    Reg reg;
    int begin, end;
    double uses;
    Reg partner;  /* it is moved to or from this, so the same register would save an instruction */
    Reg original; /* if it is a loop's copy */
} Life;

typedef struct {
    int begin, end;
    double frequency;
    bool loop;
} Region;

typedef struct {
    Lir *lir;
    const RegisterFile *file;
    Allocation *result;
    Arena arena;
    ARRAY(Life) lives;
    double *calls_before; /* for each instruction: the frequencies of the calls, added up */
    uint64_t *taken;      /* for each register of each bank, a bit for each gap */
    size_t words;
} Allocator;

static size_t region_end(const LirCode *code, size_t at) {
    for (int depth = 1; depth; depth += lir_opens_region(code->items[at].op) - lir_closes_region(code->items[at].op))
        at++;
    return at;
}

/* Whether it has no loop inside it, and calls only seldom. */
static bool is_tight(const LirCode *code, size_t loop, size_t end) {
    for (size_t at = loop + 1; at < end; at++) {
        if (code->items[at].op == LIR_LOOP || code->items[at].op == LIR_CALL) return false;
        if (code->items[at].cold) at = region_end(code, at);
    }
    return true;
}

typedef struct {
    bool seen;    /* before the instruction at hand */
    bool written; /* in the loop at hand */
    Reg copy;
} Split;

static Status add_copy(Allocator *a, LirCode *code, Reg reg, Reg *copy) {
    LirClass class = a->lir->registers.items[reg].class;
    *copy = (Reg)a->lir->registers.count;
    TRY(ARRAY_PUSH(a->lir->registers, (LirRegister){class}));
    TRY(ARRAY_PUSH(a->lives, (Life){*copy, .original = reg}));
    return ARRAY_PUSH(*code, (LirInstruction){LIR_MOVE, *copy, {reg}});
}

static Status split_loop(Allocator *a, LirCode *code, Split *splits, size_t loop, size_t end) {
    const LirInstruction *old = a->lir->body.items;
    size_t first_copy = a->lives.count;
    for (size_t at = loop; at <= end; at++) {
        for (int n = 0; n < 4; n++) {
            Reg reg = n < 3 ? old[at].in[n] : old[at].out;
            LirRegister info = a->lir->registers.items[reg];
            bool from_outside = splits[reg].seen || info.kept || (info.constant && !is_immediate(&info));
            if (reg > LIR_FRAME && from_outside && !splits[reg].copy) TRY(add_copy(a, code, reg, &splits[reg].copy));
        }
        splits[old[at].out].written = true;
    }
    for (size_t at = loop; at <= end; at++) {
        LirInstruction instruction = old[at];
        for (int n = 0; n < 4; n++) {
            Reg *reg = n < 3 ? &instruction.in[n] : &instruction.out;
            if (splits[*reg].copy) *reg = splits[*reg].copy;
        }
        TRY(ARRAY_PUSH(*code, instruction));
    }
    for (size_t copy = first_copy; copy < a->lives.count; copy++) {
        Reg reg = a->lives.items[copy].original;
        if (splits[reg].written) TRY(ARRAY_PUSH(*code, (LirInstruction){LIR_MOVE, reg, {(Reg)copy}}));
        splits[reg] = (Split){.seen = true};
    }
    return STATUS_OK;
}

static Status split_loops(Allocator *a, LirCode *code) {
    const LirCode *old = &a->lir->body;
    Split *splits = arena_new(&a->arena, a->lives.count, sizeof *splits);
    if (!splits) return FAIL_NO_MEMORY();
    for (size_t at = 0; at < old->count; at++) {
        size_t end = old->items[at].op == LIR_LOOP ? region_end(old, at) : 0;
        if (end && is_tight(old, at, end)) {
            TRY(split_loop(a, code, splits, at, end));
            at = end;
        } else {
            splits[old->items[at].out].seen = true;
            TRY(ARRAY_PUSH(*code, old->items[at]));
        }
    }
    return STATUS_OK;
}

/* What a loop uses from before it must last until the loop ends. */
static void note_use(Life *life, int at, bool writes, const Region *regions, int depth) {
    if (!life->end) life->begin = writes ? at : 0;
    life->end = MAX(life->end, at + writes);
    life->uses += regions[depth].frequency;
    for (; depth > 0 && regions[depth].begin > life->begin; depth--)
        if (regions[depth].loop) life->end = MAX(life->end, regions[depth].end + 1);
}

static Status find_lives(Allocator *a) {
    const LirCode *code = &a->lir->body;
    Region *regions = arena_new(&a->arena, code->count / 2 + 1, sizeof *regions);
    a->calls_before = arena_new(&a->arena, code->count + 1, sizeof *a->calls_before);
    if (!regions || !a->calls_before) return FAIL_NO_MEMORY();
    regions[0].frequency = 1;
    Life *lives = a->lives.items;
    for (int at = 0, depth = 0; at < (int)code->count; at++) {
        const LirInstruction *instruction = &code->items[at];
        for (int n = 0; n < 3; n++) note_use(&lives[instruction->in[n]], at, false, regions, depth);
        note_use(&lives[instruction->out], at, true, regions, depth);
        if (instruction->op == LIR_MOVE || !lives[instruction->out].partner)
            lives[instruction->out].partner = instruction->in[0];
        if (instruction->op == LIR_MOVE) lives[instruction->in[0]].partner = instruction->out;
        double frequency = regions[depth].frequency;
        a->calls_before[at + 1] = a->calls_before[at] + (instruction->op == LIR_CALL ? frequency : 0);
        if (instruction->op == LIR_LOOP)
            regions[++depth] = (Region){at, (int)region_end(code, (size_t)at), frequency * IN_LOOP, true};
        if (instruction->op == LIR_IF)
            regions[++depth] = (Region){at, 0, frequency * (instruction->cold ? IN_COLD_BRANCH : IN_BRANCH)};
        depth -= lir_closes_region(instruction->op);
    }
    return STATUS_OK;
}

static uint64_t *gaps_of(const Allocator *a, int bank, int number) {
    return a->taken + (size_t)(bank * BANK_SIZE + number) * a->words;
}

static uint64_t gaps_in_word(const Life *life, int word) {
    return UINT64_MAX << MAX(life->begin - word * 64, 0) & UINT64_MAX >> MAX(word * 64 + 64 - life->end, 0);
}

static bool take(Allocator *a, const Life *life, int bank, uint32_t choices) {
    for (; choices; choices &= choices - 1) {
        int number = __builtin_ctz(choices), first = life->begin / 64, last = (life->end - 1) / 64, word = first;
        uint64_t *gaps = gaps_of(a, bank, number);
        while (word <= last && !(gaps[word] & gaps_in_word(life, word))) word++;
        if (word <= last) continue;
        for (word = first; word <= last; word++) gaps[word] |= gaps_in_word(life, word);
        a->result->homes[life->reg].number = number;
        return true;
    }
    return false;
}

static int bank_of(const Allocator *a, Reg reg) {
    LirClass class = a->lir->registers.items[reg].class;
    return (int)(class == LIR_MASK ? a->file->mask_bank : class);
}

static void choose_register(Allocator *a, const Life *life) {
    int bank = bank_of(a, life->reg), partner = a->result->homes[life->partner].number;
    uint32_t usable = a->file->usable[bank], preserved = usable & a->file->preserved[bank];
    double saving = 2 * (a->calls_before[life->end] - a->calls_before[life->begin]);
    if (saving >= life->uses) usable = preserved;
    if (!saving && partner != IN_FRAME && bank_of(a, life->partner) == bank &&
        take(a, life, bank, usable & 1U << partner))
        return;
    uint32_t first = saving > 0 ? preserved : usable & ~preserved;
    if (!take(a, life, bank, first)) take(a, life, bank, usable & ~first);
}

static int by_density(const void *first, const void *second) {
    const Life *x = first, *y = second;
    double ours = x->uses * (y->end - y->begin), theirs = y->uses * (x->end - x->begin);
    return ours != theirs ? ours > theirs ? -1 : 1 : x->reg - y->reg;
}

static Status choose_registers(Allocator *a) {
    Life *order = arena_new(&a->arena, a->lives.count, sizeof *order);
    a->words = a->lir->body.count / 64 + 1;
    a->taken = arena_new(&a->arena, a->words * BANKS * BANK_SIZE, sizeof *a->taken);
    if (!order || !a->taken) return FAIL_NO_MEMORY();
    size_t count = 0;
    for (size_t reg = 0; reg < a->lives.count; reg++) {
        const LirRegister *info = &a->lir->registers.items[reg];
        a->result->homes[reg].number = IN_FRAME;
        if (reg > LIR_FRAME && a->lives.items[reg].end && !info->constant && !info->kept)
            order[count++] = a->lives.items[reg];
    }
    qsort(order, count, sizeof *order, by_density);
    for (size_t i = 0; i < count; i++) choose_register(a, &order[i]);
    a->result->homes[LIR_FRAME].number = a->file->frame;
    return STATUS_OK;
}

/* A copy that got no register is only a burden, so the loop uses the original, whose life must then span it. */
static void drop_copies_in_frame(Allocator *a) {
    LirCode *code = &a->lir->body;
    for (LirInstruction *instruction = code->items; instruction < code->items + code->count; instruction++)
        for (int n = 0; n < 4; n++) {
            Reg *reg = n < 3 ? &instruction->in[n] : &instruction->out, original = a->lives.items[*reg].original;
            const Home *homes = a->result->homes;
            if (original && homes[*reg].number == IN_FRAME && homes[original].number == IN_FRAME) *reg = original;
        }
}

static int32_t new_slots(Allocation *result, int count) {
    result->frame_size += result->slot_size * count;
    return result->frame_size - result->slot_size * count;
}

static void give_slots(Allocator *a, const LirCode *code) {
    for (const LirInstruction *instruction = code->items; instruction < code->items + code->count; instruction++)
        for (int n = 0; n < 4; n++) {
            Home *home = &a->result->homes[n < 3 ? instruction->in[n] : instruction->out];
            if (home->number == IN_FRAME && !home->slot) home->slot = new_slots(a->result, 1);
        }
}

static void find_saves(Allocator *a) {
    for (size_t at = 0; at < a->lir->body.count; at++)
        for (int bank = 0; bank < BANKS && a->lir->body.items[at].op == LIR_CALL; bank++)
            for (int number = 0; number < BANK_SIZE; number++)
                if (gaps_of(a, bank, number)[at / 64] >> at % 64 & 1)
                    a->result->to_save[at][bank] |= 1U << number & ~a->file->preserved[bank];
}

static Status allocate(Allocator *a, LirCode *spare) {
    Lir *lir = a->lir;
    Allocation *result = a->result;
    for (Reg reg = 0; reg < (Reg)lir->registers.count; reg++) TRY(ARRAY_PUSH(a->lives, (Life){reg}));
    TRY(split_loops(a, spare));
    LirCode old = lir->body;
    lir->body = *spare;
    *spare = old;
    result->homes = memory_new(lir->registers.count, sizeof *result->homes);
    result->to_save = memory_new(lir->body.count, sizeof *result->to_save);
    if (!result->homes || !result->to_save) return FAIL_NO_MEMORY();
    TRY(find_lives(a));
    TRY(choose_registers(a));
    drop_copies_in_frame(a);
    find_saves(a);
    result->scratch = new_slots(result, 1);
    result->saves = new_slots(result, BANKS * BANK_SIZE);
    give_slots(a, &lir->body);
    if (lir->setup.count) give_slots(a, &lir->setup);
    return STATUS_OK;
}

Status allocate_registers(Allocation *allocation, Lir *lir, const RegisterFile *file) {
    *allocation = (Allocation){.slot_size = MAX(lir->width, 2) * (int32_t)sizeof(double),
                               .frame_size = (int32_t)lir_frame_size(lir)};
    Allocator a = {lir, file, allocation};
    LirCode spare = {0};
    Status status = allocate(&a, &spare);
    ARRAY_FREE(spare);
    ARRAY_FREE(a.lives);
    arena_free(&a.arena);
    return status;
}

void allocation_free(Allocation *allocation) {
    memory_free(allocation->homes);
    memory_free(allocation->to_save);
    *allocation = (Allocation){0};
}
