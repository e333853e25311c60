/* Goes through a function's bytecode in order. Forward jumps wait as edges until the walk reaches their target. */
#pragma once
#include "rules/front/closures.h"
#include "rules/front/path_state.h"

typedef struct CallFrame {
    struct CallFrame *caller;
    const Prototype *function;
    Value closure;       /* a function from outside the rule, */
    const Closure *made; /* unless this is set */
    Captured *captured;
    bool callers_hold_heap; /* one of them, or an argument, may hold a table of the machine's heap */
    int pc;
    Syms extra_arguments;
    Edge *edges;
    int top; /* past the last of a variable number of values */
} CallFrame;

Syms inline_function(Compiler *c, Value closure, Syms arguments);
Syms inline_closure(Compiler *c, Sym closure, Syms arguments);
void walk(Compiler *c, int begin, int end, bool in_plain_loop);
