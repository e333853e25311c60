#include "rules/front/graph.h"

#include "base/maths.h"
#include "rules/front/compiler.h"
#include "rules/front/masks.h"

#include <assert.h>

#include <string.h>

enum { MAX_SELECTS_SEEN_THROUGH = 6 };

Scope *scope_open(Compiler *c) {
    Scope *scope = NEW(c, Scope, 1), *parent = c->graph.scope;
    *scope = (Scope){.parent = parent, .depth = parent ? parent->depth + 1 : 0, .entry = c->graph.mask};
    return c->graph.scope = scope;
}

void scope_close(Compiler *c) {
    assert(c->graph.scope->depth > c->graph.body->depth);
    c->graph.scope->closed = true;
    c->graph.scope = c->graph.scope->parent;
}

void graph_begin(Compiler *c) {
    c->graph = (Graph){0};
    c->graph.uniform = scope_open(c);
    c->graph.body = scope_open(c);
    masks_begin(c);
    c->graph.body->entry = c->graph.every;
    c->graph.mask = c->graph.block;
}

Scope *level_of(const Node *node) {
    Scope *scope = node->scope;
    while (scope->closed) scope = scope->parent;
    return scope;
}

static void describe(Node *node) {
    OpInfo info = op_info(node->op, node->routine);
    node->purity = info.purity;
    node->outputs = (int)strlen(info.out);
}

Node *node_in_scope(Compiler *c, Scope *scope, Node node) {
    assert(!scope->closed && node.when->truth);
    describe(&node);
    for (size_t i = 0; i < MAX_INPUTS; i++)
        assert((node.in[i] != NULL) == (i < strlen(op_info(node.op, node.routine).in)));
    count_work(c);
    Node *added = NEW(c, Node, 1);
    *added = node;
    added->scope = scope;
    added->place = c->place;
    added->out[0] = added;
    for (int i = 1; i < node.outputs; i++) {
        added->out[i] = NEW(c, Node, 1);
        *added->out[i] = (Node){.op = OP_RESULT, .in = {added}, .a = i, .scope = scope};
    }
    *(scope->last ? &scope->last->next : &scope->first) = added;
    return scope->last = added;
}

static size_t hash_node(const Node *node) {
    uint64_t hash = bits_of(node->number) + node->op + (uint64_t)node->a * 131 + (uint64_t)node->b * 8191;
    for (int i = 0; i < MAX_INPUTS && node->in[i]; i++) hash = hash_mix(hash) + (uintptr_t)node->in[i];
    return (size_t)hash_mix(hash);
}

static bool same_operation(const Node *a, const Node *b) {
    return a->op == b->op && a->a == b->a && a->b == b->b && bits_of(a->number) == bits_of(b->number) &&
           a->routine == b->routine && a->function.run == b->function.run && memcmp(a->in, b->in, sizeof a->in) == 0;
}

/* Lifts a free node to the outermost scope that has all of its inputs, under the mask of the loop that it leaves. */
static Scope *place_node(Compiler *c, Node *node) {
    Scope *scope = c->graph.scope;
    node->when = c->graph.mask;
    if (node->purity != FREE) return scope;
    int depth = op_info(node->op, node->routine).flags & OP_PER_BLOCK ? c->graph.body->depth : 0;
    for (int i = 0; i < MAX_INPUTS && node->in[i]; i++) depth = MAX(depth, level_of(node->in[i])->depth);
    for (; scope->depth > depth; scope = scope->parent) node->when = scope->entry;
    return scope;
}

/* Code in sequence changes the world as it goes, also further on in a loop that has opened since. */
static bool is_stale(const Compiler *c, const Node *known) {
    return c->sequence && known->purity == PINNED &&
           (known->scope != c->graph.scope || known->effects != c->graph.effects);
}

Node *emit(Compiler *c, Node node) {
    describe(&node);
    node.effects = c->graph.effects += node.purity == EFFECT;
    Scope *scope = place_node(c, &node);
    Node **bucket = &c->graph.buckets[hash_node(&node) % GRAPH_BUCKETS];
    bool reusable = node.purity <= PINNED || node.purity == GUARD;
    for (Node *known = *bucket; known && reusable; known = known->same_hash)
        if (same_operation(known, &node) && !known->scope->closed && !is_stale(c, known) &&
            implies(c, node.when, known->when))
            return known;

    Node *added = node_in_scope(c, scope, node);
    if (op_info(node.op, node.routine).out[0] == IR_MASK) mask_within(c, added, node.when);
    if (reusable) {
        added->same_hash = *bucket;
        *bucket = added;
    }
    return added;
}

Node *constant(Compiler *c, double number) { return emit(c, (Node){.op = OP_CONSTANT, .number = number}); }

Node *unary(Compiler *c, Op op, Node *a) {
    if (is_constant(a)) return constant(c, op_info(op, NULL).evaluate(a->number, 0));
    return emit(c, (Node){.op = op, .in = {a}});
}

Node *binary(Compiler *c, Op op, Node *a, Node *b) {
    if ((op == OP_MULTIPLY_Z || op == OP_DIVIDE_Z) && is_constant(a) && a->number == 0) return constant(c, 0);
    if (is_constant(a) && is_constant(b)) return constant(c, op_info(op, NULL).evaluate(a->number, b->number));
    if (op == OP_SUBTRACT && is_zero(b)) return a;
    if (op == OP_MULTIPLY && is_constant(b) && b->number == 1) return a;
    return emit(c, (Node){.op = op, .in = {a, b}});
}

Node *apply(Compiler *c, NamedFunction function, Node *a, Node *b) {
    if (is_constant(a) && is_constant(b)) return constant(c, function.run(a->number, b->number));
    return emit(c, (Node){.op = OP_FUNCTION, .function = function, .in = {a, b}});
}

Node *ir_select(Compiler *c, Node *mask, Node *yes, Node *no) {
    if (yes == no || implies(c, c->graph.mask, mask)) return yes;
    if (mask_and(c, c->graph.mask, mask) == c->graph.none) return no;
    return emit(c, (Node){.op = OP_SELECT, .in = {yes, no, mask}});
}

static double square_at_most(double length, double unused) {
    (void)unused;
    return isnan(length) ? length : maths_square_limit(length);
}

static double square_below(double length, double unused) {
    return square_at_most(nextafter(length, -INFINITY), unused);
}

static bool is_length(const Node *node) {
    if (node->op != OP_SQRT) return false;
    const Node *square = node->in[0];
    if (square->op == OP_RESULT) return square->in[0]->op == OP_OFFSET && square == square->in[0]->out[4];
    return (square->op == OP_DOT2 || square->op == OP_DOT3) && square->in[0] == square->in[1] &&
           square->in[2] == square->in[3] && square->in[4] == square->in[5];
}

/* Comparing a length with a uniform number needs no square root, given the exact threshold for its square. */
static Node *compare_squares(Compiler *c, Op op, Node *a, Node *b) {
    if (is_length(a) && b->scope == c->graph.uniform)
        return compare(c, OP_LESS_EQUAL, a->in[0],
                       apply(c, op == OP_LESS ? NAMED(square_below) : NAMED(square_at_most), b, b));
    if (is_length(b) && a->scope == c->graph.uniform)
        return compare(c, OP_LESS, apply(c, op == OP_LESS ? NAMED(square_at_most) : NAMED(square_below), a, a),
                       b->in[0]);
    return NULL;
}

static bool picks_constants(const Node *node, int depth) {
    if (is_constant(node)) return true;
    return depth > 0 && node->op == OP_SELECT && picks_constants(node->in[0], depth - 1) &&
           picks_constants(node->in[1], depth - 1);
}

Node *compare(Compiler *c, Op op, Node *a, Node *b) {
    if (is_constant(a) && is_constant(b))
        return op_info(op, NULL).evaluate(a->number, b->number) != 0 ? c->graph.every : c->graph.none;
    if (op == OP_SAME_BITS && a == b) return c->graph.every;
    /* This turns a boolean, or a test of a value's kind, back into the mask that it was made from. */
    if (is_constant(b) && picks_constants(a, MAX_SELECTS_SEEN_THROUGH))
        return mask_or(c, mask_and(c, compare(c, op, a->in[0], b), a->in[2]),
                       except(c, compare(c, op, a->in[1], b), a->in[2]));
    Node *squared = op == OP_LESS || op == OP_LESS_EQUAL ? compare_squares(c, op, a, b) : NULL;
    return squared ? squared : emit(c, (Node){.op = op, .in = {a, b}});
}

static void emit_check(Compiler *c, Node *mask, Node check) {
    Node *outer = c->graph.mask;
    c->graph.mask = mask_and(c, outer, mask);
    if (c->graph.mask != c->graph.none) emit(c, check);
    bool certain = check.op == OP_GIVE_UP && implies(c, outer, mask);
    c->graph.mask = certain ? c->graph.none : outer;
}

void give_up_if(Compiler *c, Node *mask) { emit_check(c, mask, (Node){.op = OP_GIVE_UP}); }
void give_up_unless(Compiler *c, Node *mask) { give_up_if(c, except(c, c->graph.mask, mask)); }

void check_below(Compiler *c, Node *mask, Node *x, double limit) {
    if (x->is_finite && limit == INFINITY) return;
    if (!is_constant(x))
        emit_check(c, mask, (Node){.op = OP_CHECK, .in = {x}, .number = limit});
    else if (!(fabs(x->number) < limit))
        give_up_if(c, mask);
}
