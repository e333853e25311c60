/* Functions that a rule makes, and the locals that they capture.
 *
 * Such a function exists only while the rule is compiled: a call to it is inlined. A captured local has a cell beside
 * its register. The register is copied to the cell before each instruction of its own function, and back after each
 * call, so both always agree when either is read. */
#pragma once
#include "rules/front/bytecode.h"
#include "rules/front/sym.h"

typedef struct Captured {
    const Local *local;
    int cell;
    bool changes;       /* its own function may assign it after it is captured */
    Scope *assigned_in; /* where an inner function last assigned it, or NULL */
    int times_sent;     /* to `later`; a loop counts as many */
    bool later_assigns;
    struct Captured *next; /* in its call frame */
} Captured;

/* A local of the rule, or else upvalue `index` of a function from outside. */
typedef struct {
    Captured *captured;
    Value owner;
    int index;
} Upvalue;

typedef struct Closure {
    const Prototype *function;
    Upvalue *upvalues;
} Closure;

Sym make_closure(Compiler *c, const Bytecode *code, int pc);
Sym get_upvalue(Compiler *c, int index);
void set_upvalue(Compiler *c, int index, Sym value);

void save_captured(Compiler *c, int pc);
void restore_captured(Compiler *c, int pc);

/* Each turn of a loop has new locals, from this register on. */
void forget_captured(Compiler *c, int first_register);

/* Takes a closure and the arguments that follow the agent. Gives a real Lua function and its arguments, among them the
 * captured values, which does the same when it is called after the rule. */
Syms lift_closure(Compiler *c, Syms call);
