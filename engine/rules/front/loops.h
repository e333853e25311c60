/* One turn of each kind of Lua loop, and whether to unroll it. carry.c makes a turn into a real loop. */
#pragma once
#include "rules/front/graph.h"

typedef enum { ITERATE_IPAIRS, ITERATE_NEIGHBORS, ITERATE_ALL, ITERATE_CELLS } IteratorKind;

typedef struct {
    IteratorKind kind;
    Scope *scope;
    bool used;
    int list;
    Node *species, *center[3], *limit;
    Node *low[3], *high[3]; /* of a neighbourhood of cells */
    bool maybe_self;
} Iterator;

int compile_loop(Compiler *c, int pc, bool plain); /* returns the loop's last instruction */
