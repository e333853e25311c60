#include "rules/front/path_state.h"

#include "rules/front/compiler.h"
#include "rules/front/masks.h"

#include <assert.h>

#include <string.h>

static Syms syms_copy(Compiler *c, Syms syms) {
    Syms copy = syms_new(c, syms.count);
    if (syms.count) memcpy(copy.items, syms.items, (size_t)syms.count * sizeof *syms.items);
    return copy;
}

PathState state_save(Compiler *c) {
    count_work(c);
    return (PathState){c->graph.mask, syms_copy(c, c->registers), syms_copy(c, c->cells)};
}

void state_load(Compiler *c, PathState state) {
    c->graph.mask = state.mask;
    c->registers = syms_copy(c, state.registers);
    c->cells = syms_copy(c, state.cells);
}

static Syms select_each(Compiler *c, Node *mask, Syms yes, Syms no) {
    Syms joined = syms_new(c, MAX(yes.count, no.count));
    for (int i = 0; i < joined.count; i++) joined.items[i] = sym_select(c, mask, nth(c, yes, i), nth(c, no, i));
    return joined;
}

PathState state_merge(Compiler *c, PathState a, PathState b) {
    if (a.mask == c->graph.none) return b;
    if (b.mask == c->graph.none) return a;
    assert(masks_disjoint(c, a.mask, b.mask)); /* a lane is on one path */
    Node *outer = c->graph.mask, *mask = mask_or(c, a.mask, b.mask);
    c->graph.mask = mask;
    c->results_padded |= a.registers.count != b.registers.count;
    PathState joined = {mask, select_each(c, b.mask, b.registers, a.registers),
                        select_each(c, b.mask, b.cells, a.cells)};
    c->graph.mask = outer;
    return joined;
}

void add_edge(Compiler *c, int target, PathState state) {
    if (state.mask == c->graph.none) return;
    Edge *edge = NEW(c, Edge, 1);
    *edge = (Edge){target, state, c->frame->edges};
    c->frame->edges = edge;
}

void merge_edges(Compiler *c, int target) {
    for (Edge **link = &c->frame->edges; *link;) {
        Edge *edge = *link;
        if (edge->target != target) {
            link = &edge->next;
            continue;
        }
        *link = edge->next;
        state_load(c, state_merge(c, (PathState){c->graph.mask, c->registers, c->cells}, edge->state));
    }
}

void cell_set(Compiler *c, int cell, Sym sym) {
    if (cell >= c->cells.count) {
        Syms grown = syms_new(c, cell + 1);
        for (int i = 0; i < cell; i++) grown.items[i] = nth(c, c->cells, i);
        c->cells = grown;
    }
    c->cells.items[cell] = sym;
}

Cases cases_begin(Compiler *c) {
    return (Cases){{c->graph.mask, c->registers, c->cells}, {c->graph.none, {0}, c->cells}};
}

bool case_enter(Compiler *c, Cases *cases, Node *mask) {
    c->graph.mask = mask_and(c, cases->entry.mask, mask);
    cases->entry.mask = except(c, cases->entry.mask, mask);
    if (!reachable(c)) {
        c->graph.mask = cases->entry.mask;
        return false;
    }
    c->cells = syms_copy(c, cases->entry.cells);
    return true;
}

void case_leave(Compiler *c, Cases *cases, Syms results) {
    cases->joined = state_merge(c, cases->joined, (PathState){c->graph.mask, results, c->cells});
    c->graph.mask = cases->entry.mask;
}

Syms cases_end(Compiler *c, Cases *cases) {
    c->graph.mask = cases->entry.mask;
    abandon(c);
    c->graph.mask = cases->joined.mask;
    c->registers = cases->entry.registers;
    c->cells = cases->joined.cells;
    return cases->joined.registers;
}

Node *case_mask(Compiler *c, Node *x, double value, size_t i, size_t count) {
    return i + 1 == count && !is_constant(x) ? c->graph.every : compare(c, OP_EQUAL, x, constant(c, value));
}
