#include "rules/front/loops.h"

#include "rules/builtins/lower_lattice.h"
#include "rules/builtins/lower_search.h"
#include "rules/builtins/lower_table.h"
#include "rules/front/carry.h"
#include "rules/front/compiler.h"
#include "rules/front/lower_call.h"
#include "rules/front/lower_number.h"
#include "rules/front/masks.h"
#include "rules/front/walk.h"
#include "rules/sequence/lower.h"

enum { MAX_UNROLLED_TURNS = 12, MAX_UNROLLED_COPIES = 64 };

#define R(n) (c->registers.items[n])

/* The current lanes outside `stay` go to `target`. */
static void divert(Compiler *c, Node *stay, int target) {
    Node *all = c->graph.mask;
    c->graph.mask = except(c, all, stay);
    if (reachable(c)) add_edge(c, target, state_save(c));
    c->graph.mask = mask_and(c, all, stay);
}

static void run_body(Compiler *c, const Loop *loop) {
    if (c->sequence) empty_heap_if_unused(c);
    walk(c, loop->first, loop->latch, false);
    merge_edges(c, loop->latch);
    forget_captured(c, loop->live);
}

static void plain_turn(Compiler *c, const Loop *loop) {
    walk(c, loop->first, loop->last + 1, true);
    merge_edges(c, loop->first);
    forget_captured(c, loop->live);
}

static void numeric_turn(Compiler *c, const Loop *loop) {
    Node *index = R(loop->base).part[PART_X], *limit = R(loop->base + 1).part[PART_X];
    Node *rising = compare(c, OP_LESS, constant(c, 0), R(loop->base + 2).part[PART_X]);
    Node *up = mask_and(c, compare(c, OP_LESS_EQUAL, index, limit), rising);
    divert(c, mask_or(c, up, except(c, compare(c, OP_LESS_EQUAL, limit, index), rising)), loop->last + 1);
    R(loop->base + 3) = R(loop->base);
    run_body(c, loop);
    if (reachable(c)) R(loop->base) = arithmetic(c, BC_ADD, R(loop->base), R(loop->base + 2));
}

/* The loop of an iterator that the code has made itself. */
static void closure_turn(Compiler *c, const Loop *loop) {
    save_captured(c, c->frame->pc = loop->latch);
    Syms values = call(c, R(loop->base), two(c, R(loop->base + 1), R(loop->base + 2)));
    restore_captured(c, loop->latch);
    if (!reachable(c)) return;
    Sym first = usable(c, nth(c, values, 0));
    divert(c, is_kind(c, first, ~KINDS(KIND_NIL)), loop->last + 1);
    for (int i = 1; i < c->frame->function->code[loop->latch].c; i++) R(loop->base + 4 + i) = nth(c, values, i);
    R(loop->base + 2) = R(loop->base + 4) = narrowed(first, ~KINDS(KIND_NIL));
    run_body(c, loop);
}

static void generic_turn(Compiler *c, const Loop *loop) {
    if (R(loop->base).type.kinds == KINDS(KIND_CLOSURE)) {
        closure_turn(c, loop);
        return;
    }
    const Iterator iterator = c->iterators.items[R(loop->base).number];
    Node *more, *inside = c->graph.every;
    Syms values;
    c->frame->pc = loop->latch;
    if (iterator.kind == ITERATE_IPAIRS) {
        Sym index = arithmetic(c, BC_ADD, R(loop->base + 2), sym_integer(c, constant(c, 1), false));
        Sym item = usable(c, index_value(c, R(loop->base + 1), index));
        R(loop->base + 2) = index;
        more = is_kind(c, item, ~KINDS(KIND_NIL));
        values = two(c, index, narrowed(item, ~KINDS(KIND_NIL)));
    } else if (iterator.kind == ITERATE_CELLS) {
        values = iterate_cells(c, &iterator, &R(loop->base + 2), &more, &inside);
    } else {
        values = iterate_agents(c, &iterator, &more, &inside);
    }
    divert(c, more, loop->last + 1);
    divert(c, inside, loop->latch);
    for (int i = 0; i < c->frame->function->code[loop->latch].c; i++) R(loop->base + 4 + i) = nth(c, values, i);
    run_body(c, loop);
}

/* Each of these returns the number of turns, or infinity if that is not a constant. */

static double prepare_numeric(Compiler *c, int base) {
    for (int i = 0; i < 3; i++) {
        R(base + i) = expect(c, R(base + i), NUMBERS);
        Node *x = R(base + i).part[PART_X];
        if (R(base + i).type.kinds != KINDS(KIND_INTEGER)) give_up_unless(c, compare(c, OP_EQUAL, x, x));
    }
    Node *first = R(base).part[PART_X], *limit = R(base + 1).part[PART_X], *step = R(base + 2).part[PART_X];
    give_up_if(c, compare(c, OP_EQUAL, step, constant(c, 0)));
    R(base) = sym_select(c, is_kind(c, R(base + 2), KINDS(KIND_INTEGER)), R(base), sym_float(c, first));
    if (!is_constant(first) || !is_constant(limit) || !is_constant(step)) return INFINITY;
    return (limit->number - first->number) / step->number + 1;
}

static double prepare_generic(Compiler *c, int base) {
    if (R(base).type.kinds == KINDS(KIND_CLOSURE)) {
        expect(c, R(base + 3), FALSY);
        return INFINITY;
    }
    if (usable(c, R(base)).type.kinds != KINDS(KIND_ITERATOR)) {
        if (R(base).type.kinds & (KINDS(KIND_OBJECT) | KINDS(KIND_CLOSURE)))
            refuse(c, "only loops over neighbors, all and ipairs can be compiled");
        abandon(c);
        return 0;
    }
    Iterator *iterator = &c->iterators.items[R(base).number];
    expect(c, R(base + 3), FALSY);
    if (iterator->kind != ITERATE_IPAIRS) {
        if (iterator->used || iterator->scope != c->graph.scope) usable(c, sym_special(c, KIND_UNUSABLE, 0));
        iterator->used = true;
        if (iterator->kind == ITERATE_CELLS) R(base + 2) = cells_start(c, iterator);
        return INFINITY;
    }
    Value start;
    return sym_known(R(base + 2), &start) ? known_items(c, R(base + 1), MAX_UNROLLED_TURNS) : INFINITY;
}

static Loop plain_loop(const Prototype *function, int pc) {
    Loop loop = {.turn = plain_turn, .first = pc, .last = pc, .live = function->code[pc].locals};
    for (int at = pc; at <= loop.last; at++) loop.last = MAX(loop.last, function->code[at].loop_end);
    return loop;
}

static Loop for_loop(const Bytecode *code, int pc) {
    bool numeric = code->opcode == BC_FORPREP;
    int latch = pc + code->bx + 1;
    return (Loop){.turn = numeric ? numeric_turn : generic_turn,
                  .first = pc + 1,
                  .latch = latch,
                  .last = latch + !numeric,
                  .base = code->a,
                  .live = code->a + 4 - numeric};
}

int compile_loop(Compiler *c, int pc, bool plain) {
    const Bytecode *code = &c->frame->function->code[pc];
    Loop loop = plain ? plain_loop(c->frame->function, pc) : for_loop(code, pc);
    double turns = plain ? INFINITY : (code->opcode == BC_FORPREP ? prepare_numeric : prepare_generic)(c, code->a);
    for (int i = loop.live; i < c->registers.count; i++) R(i) = sym_special(c, KIND_UNUSABLE, 0);

    /* Unrolled, a loop's index is a constant, so it can pick functions to inline and fields of split tables. */
    if (turns <= MAX_UNROLLED_TURNS && turns * c->unrolled <= MAX_UNROLLED_COPIES) {
        int outer = c->unrolled;
        c->unrolled *= turns > 1 ? (int)turns : 1;
        for (int turn = 0; turn <= MAX_UNROLLED_TURNS && reachable(c); turn++) loop.turn(c, &loop);
        c->unrolled = outer;
    }
    if (reachable(c)) repeat_turn(c, &loop);
    return loop.last;
}
