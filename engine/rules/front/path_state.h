/* Splitting the compiler's state at branches, and joining it again. */
#pragma once
#include "rules/front/sym.h"

/* Everything that differs between two paths. Cells hold the agent's own variables, as columns store them, then its
 * count of random draws, then the fields of split tables; those past the end are nil. */
typedef struct {
    Node *mask;
    Syms registers, cells;
} PathState;

/* Lanes on their way to an instruction. Those that return go to the function's length, with results for registers. */
typedef struct Edge {
    int target;
    PathState state;
    struct Edge *next;
} Edge;

PathState state_save(Compiler *c);
void state_load(Compiler *c, PathState state);
PathState state_merge(Compiler *c, PathState a, PathState b);
void add_edge(Compiler *c, int target, PathState state);
void merge_edges(Compiler *c, int target); /* into the current state */
void cell_set(Compiler *c, int cell, Sym sym);

/* Compiles alternatives, each for the lanes that no earlier one took, and joins their results. */
typedef struct {
    PathState entry, joined;
} Cases;

Cases cases_begin(Compiler *c);
bool case_enter(Compiler *c, Cases *cases, Node *mask);
void case_leave(Compiler *c, Cases *cases, Syms results);
Syms cases_end(Compiler *c, Cases *cases);

/* The lanes in which x is the i-th of `count` possible values. */
Node *case_mask(Compiler *c, Node *x, double value, size_t i, size_t count);
