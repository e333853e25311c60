/* The IR while it is being built: a graph of the operations of ir/ir.h, each computed once.
 *
 * Building a node folds constants, reuses an equal node, and lifts it out of the loops that it does not depend on.
 * Every node is built under the current mask, and means something only in those lanes. */
#pragma once
#include "rules/ir/ir.h"

typedef struct Compiler Compiler;
typedef struct Node Node;
typedef struct Scope Scope;
typedef const struct Decision *Truth;

struct Node {
    Op op;
    Purity purity;
    Node *when, *in[MAX_INPUTS];
    int a, b;
    double number;
    const Routine *routine;
    NamedFunction function;
    int outputs;
    Node *out[MAX_OUTPUTS]; /* out[0] is the node itself */
    Truth truth;            /* set for masks only */
    Scope *scope, *body;    /* a variable's scope is its loop; `body` is that of an OP_LOOP */
    Node *next, *same_hash;
    const Place *place;
    int effects;    /* how many came before it */
    bool is_finite; /* known to be, so that it needs no check */
    bool is_word;   /* it is the x of a Lua value that may be an agent or something else */
    bool needed;    /* these two are for linearize.c */
    Ref ref;
};

/* The uniform part, the block, or a loop. */
struct Scope {
    Scope *parent;
    int depth;
    bool closed;
    Node *entry; /* the lanes that come in */
    Node *first, *last;
};

enum { GRAPH_BUCKETS = 1024 };

typedef struct {
    Node *mask; /* the lanes that reach the code being compiled */
    Node *every, *none, *block;
    Scope *uniform, *body, *scope;
    Node *buckets[GRAPH_BUCKETS];
    struct Decision *decisions[GRAPH_BUCKETS];
    struct Memo *memos;
    int nodes, atoms, lists, effects;
} Graph;

void graph_begin(Compiler *c);

/* Give the operation, its inputs and its immediates. Its purity and results come from its row in op.c, or its routine.
 */
Node *emit(Compiler *c, Node node);
Node *constant(Compiler *c, double number);
Node *unary(Compiler *c, Op op, Node *a);
Node *binary(Compiler *c, Op op, Node *a, Node *b);
Node *apply(Compiler *c, NamedFunction function, Node *a, Node *b);
Node *ir_select(Compiler *c, Node *mask, Node *yes, Node *no);
Node *compare(Compiler *c, Op op, Node *a, Node *b);

static inline bool is_constant(const Node *node) { return node->op == OP_CONSTANT; }
static inline bool is_zero(const Node *node) { return is_constant(node) && bits_of(node->number) == 0; }

/* The innermost open scope in which the node's value can change. */
Scope *level_of(const Node *node);
Scope *scope_open(Compiler *c);
void scope_close(Compiler *c);
Node *node_in_scope(Compiler *c, Scope *scope, Node node);

/* Gives up if any current lane is in `mask`; or unless the size of x is below `limit` in those that are. */
void give_up_if(Compiler *c, Node *mask);
void give_up_unless(Compiler *c, Node *mask);
void check_below(Compiler *c, Node *mask, Node *x, double limit);
