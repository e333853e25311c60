#include "rules/native/generate.h"

#ifdef THRONG_NATIVE

enum { LOOP_ALIGNMENT = 32 };

typedef struct {
    size_t begin; /* the first instruction inside */
    int label, back;
} ColdRegion;

typedef struct {
    Emitter *e;
    const LirCode *code;
    ColdRegion *cold;
    size_t cold_count;
    int *exits; /* for each place, its label + 1 if it has one */
} Layout;

static int exit_label(Layout *layout, int place) {
    if (!layout->exits[place]) layout->exits[place] = assembler_label(layout->e->assembler) + 1;
    return layout->exits[place] - 1;
}

static void transfer_live(Layout *layout, size_t call, bool to_frame) {
    Emitter *e = layout->e;
    if (layout->code != &e->lir->body) return;
    int32_t slot = e->allocation->saves;
    for (int bank = 0; bank < BANKS; bank++)
        for (uint32_t left = e->allocation->to_save[call][bank]; left; left &= left - 1) {
            target_transfer(e, (LirClass)bank, __builtin_ctz(left), slot, to_frame);
            slot += e->allocation->slot_size;
        }
}

static size_t skip_region(const LirCode *code, size_t at) {
    for (int depth = 1; depth; depth += lir_opens_region(code->items[at].op) - lir_closes_region(code->items[at].op))
        at++;
    return at;
}

/* Stops at the end of the region that `at` is in, and returns where that is. */
static size_t generate_region(Layout *layout, size_t at) {
    Emitter *e = layout->e;
    const LirInstruction *code = layout->code->items;
    for (; at < layout->code->count && !lir_closes_region(code[at].op); at++) {
        const LirInstruction *instruction = &code[at];
        int label = lir_opens_region(instruction->op) ? assembler_label(e->assembler) : 0;
        if (instruction->cold) {
            ColdRegion *cold = &layout->cold[layout->cold_count++];
            *cold = (ColdRegion){at + 1, label, assembler_label(e->assembler)};
            target_branch(e, instruction, !instruction->negated, label);
            assembler_bind(e->assembler, cold->back);
            at = skip_region(layout->code, at);
        } else if (instruction->op == LIR_IF) {
            target_branch(e, instruction, instruction->negated, label);
            at = generate_region(layout, at + 1);
            assembler_bind(e->assembler, label);
        } else if (instruction->op == LIR_LOOP) {
            assembler_align(e->assembler, LOOP_ALIGNMENT);
            assembler_bind(e->assembler, label);
            at = generate_region(layout, at + 1);
            target_branch(e, &code[at], !code[at].negated, label);
        } else if (instruction->op == LIR_GIVE_UP) {
            target_branch(e, instruction, !instruction->negated, exit_label(layout, instruction->place));
        } else if (instruction->op == LIR_CALL) {
            transfer_live(layout, at, true);
            target_call(e, instruction, exit_label(layout, instruction->place));
            transfer_live(layout, at, false);
        } else {
            target_operate(e, instruction);
        }
    }
    return at;
}

static void lay_out(Layout *layout) {
    Emitter *e = layout->e;
    int leave = assembler_label(e->assembler);
    target_enter(e);
    generate_region(layout, 0);
    target_set_result(e, 0);
    assembler_bind(e->assembler, leave);
    target_leave(e);
    for (size_t i = 0; i < layout->cold_count; i++) {
        assembler_bind(e->assembler, layout->cold[i].label);
        generate_region(layout, layout->cold[i].begin);
        target_jump(e, layout->cold[i].back);
    }
    for (int place = 1; place <= (int)e->lir->places.count; place++) {
        if (!layout->exits[place]) continue;
        assembler_bind(e->assembler, exit_label(layout, place));
        target_set_result(e, place);
        target_jump(e, leave);
    }
}

Status generate_function(Emitter *e, const LirCode *code) {
    Layout layout = {e, code, memory_new(code->count / 2 + 1, sizeof *layout.cold),
                     .exits = memory_new(e->lir->places.count + 1, sizeof *layout.exits)};
    Status status = layout.cold && layout.exits ? STATUS_OK : FAIL_NO_MEMORY();
    if (status == STATUS_OK) lay_out(&layout);
    memory_free(layout.cold);
    memory_free(layout.exits);
    return status;
}

#endif
