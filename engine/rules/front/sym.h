/* Symbolic values: making them, asking about them, and joining them where paths meet. */
#pragma once
#include "rules/front/graph.h"
#include "rules/ir/type.h"

/* A Lua value in every lane. An agent is its row (x), its species (y), and its id if it is gone or else 0 (z). */
typedef struct {
    Type type;
    Node *part[PARTS];
    int number; /* of a split table or an iterator */
} Sym;

typedef struct Syms {
    Sym *items;
    int count;
} Syms;

Sym sym_constant(Compiler *c, Value value);
Sym sym_nil(Compiler *c);
Sym sym_float(Compiler *c, Node *x);
Sym sym_integer(Compiler *c, Node *x, bool big);
Sym sym_vector(Compiler *c, Node *x, Node *y, Node *z);
Sym sym_boolean(Compiler *c, Node *mask);
Sym sym_agent(Compiler *c, Node *row, Node *species, bool maybe_self);
Sym sym_special(Compiler *c, int kind, int number);
Sym sym_of_speculation(Compiler *c, const Speculation *speculation, Node *const parts[PARTS]);
Sym sym_of_kinds(Compiler *c, Kinds kinds, Node *const parts[PARTS]); /* with nothing else known of it */
Syms syms_new(Compiler *c, int count);
Syms one(Compiler *c, Sym sym);
Syms two(Compiler *c, Sym first, Sym second);
bool holds_heap(Syms syms);             /* whether any may be a KIND_HEAP_TABLE */
Sym nth(Compiler *c, Syms syms, int n); /* nil past the end */

Type type_union(Compiler *c, Type a, Type b);
bool speculation_add(Compiler *c, Speculation *speculation, Sym sym); /* whether it changed */
bool sym_uses(Sym sym, int part);
bool sym_same(Sym a, Sym b);
bool sym_known(Sym sym, Value *value); /* whether it is one constant */
Node *sym_kind(Compiler *c, Sym sym);
Node *is_kind(Compiler *c, Sym sym, Kinds kinds);
Sym narrowed(Sym sym, Kinds kinds);
Sym sym_select(Compiler *c, Node *mask, Sym yes, Sym no);

/* Call before looking into a value. */
Sym usable(Compiler *c, Sym sym);

/* Gives up in lanes where it is of another kind. */
Sym expect(Compiler *c, Sym sym, Kinds kinds);

/* The current lanes certainly raise an error. Returns nil. */
Sym abandon(Compiler *c);
