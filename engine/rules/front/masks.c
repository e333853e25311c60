#include "rules/front/masks.h"

#include "rules/front/compiler.h"

#include <assert.h>

enum { MEMOS = 2048 };

/* Newer conditions are nearer the root, so narrowing a mask by one adds a single decision. */
typedef struct Decision {
    int atom;
    Truth yes, no;
    struct Decision *same_hash;
    Node *node; /* the latest mask with this meaning */
} Decision;

typedef struct Memo {
    Op op;
    Truth a, b, result;
} Memo;

static size_t hash_of(int number, const void *a, const void *b) {
    return (size_t)hash_mix((uint64_t)number + (uintptr_t)a * 31 + (uintptr_t)b * 1021);
}

static Truth decide(Compiler *c, int atom, Truth yes, Truth no) {
    assert(atom > yes->atom && atom > no->atom);
    if (yes == no) return yes;
    Decision **bucket = &c->graph.decisions[hash_of(atom, yes, no) % GRAPH_BUCKETS];
    for (const Decision *known = *bucket; known; known = known->same_hash)
        if (known->atom == atom && known->yes == yes && known->no == no) return known;
    count_work(c);
    Decision *decision = NEW(c, Decision, 1);
    *decision = (Decision){atom, yes, no, *bucket, NULL};
    return *bucket = decision;
}

static Truth combine(Compiler *c, Op op, Truth a, Truth b) {
    Truth always = c->graph.every->truth, never = c->graph.none->truth;
    if (op == OP_AND && (a == b || a == never || b == always)) return a;
    if (op == OP_AND && (b == never || a == always)) return b;
    if (op == OP_OR && (a == b || a == always || b == never)) return a;
    if (op == OP_OR && (b == always || a == never)) return b;
    if (op == OP_AND_NOT && (a == b || a == never || b == always)) return never;
    if (op == OP_AND_NOT && b == never) return a;

    Memo *memo = &c->graph.memos[hash_of((int)op, a, b) % MEMOS];
    if (memo->op == op && memo->a == a && memo->b == b) return memo->result;
    int atom = MAX(a->atom, b->atom);
    Truth yes = combine(c, op, a->atom == atom ? a->yes : a, b->atom == atom ? b->yes : b);
    Truth no = combine(c, op, a->atom == atom ? a->no : a, b->atom == atom ? b->no : b);
    *memo = (Memo){op, a, b, decide(c, atom, yes, no)};
    return memo->result;
}

static Node *with_truth(Node *node, Truth truth) {
    node->truth = truth;
    if (truth->atom || !truth->node) ((Decision *)truth)->node = node;
    return node;
}

static Node *fixed_mask(Compiler *c, Scope *scope, Ref ref) {
    Node *node = NEW(c, Node, 1);
    *node = (Node){.op = OP_FIXED_MASK, .scope = scope, .needed = true, .ref = ref};
    return node;
}

void masks_begin(Compiler *c) {
    Graph *graph = &c->graph;
    graph->memos = NEW(c, Memo, MEMOS);
    graph->none = with_truth(fixed_mask(c, graph->uniform, MASK_NONE), NEW(c, Decision, 1));
    graph->every = with_truth(fixed_mask(c, graph->uniform, MASK_EVERY), NEW(c, Decision, 1));
    graph->block = mask_within(c, fixed_mask(c, graph->body, MASK_BLOCK), graph->every);
}

Node *mask_within(Compiler *c, Node *node, const Node *outer) {
    return with_truth(node, decide(c, ++c->graph.atoms, outer->truth, c->graph.none->truth));
}

static Node *logic(Compiler *c, Op op, Node *a, Node *b) {
    assert(a->truth && b->truth);
    Truth truth = combine(c, op, a->truth, b->truth);
    if (truth == a->truth) return a;
    if (truth == b->truth) return b;
    if (truth->node && !truth->node->scope->closed) return truth->node;
    Scope *scope = level_of(a)->depth > level_of(b)->depth ? level_of(a) : level_of(b);
    return with_truth(node_in_scope(c, scope, (Node){.op = op, .when = c->graph.every, .in = {a, b}}), truth);
}

Node *mask_and(Compiler *c, Node *a, Node *b) { return logic(c, OP_AND, a, b); }
Node *mask_or(Compiler *c, Node *a, Node *b) { return logic(c, OP_OR, a, b); }
Node *except(Compiler *c, Node *a, Node *b) { return logic(c, OP_AND_NOT, a, b); }
Node *negation(Compiler *c, Node *a) { return except(c, c->graph.every, a); }

bool implies(Compiler *c, const Node *a, const Node *b) {
    return combine(c, OP_AND_NOT, a->truth, b->truth) == c->graph.none->truth;
}

bool masks_disjoint(Compiler *c, const Node *a, const Node *b) {
    return combine(c, OP_AND, a->truth, b->truth) == c->graph.none->truth;
}
