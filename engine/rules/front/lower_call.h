/* Calls: Lua functions are inlined, and builtins are looked up by name. Lua's basic library is here too. */
#pragma once
#include "rules/front/sym.h"

/* Each builtin that compiles has a lowering, listed beside its kin up to a NULL name. */
typedef struct {
    const char *name;
    Syms (*lower)(Compiler *c, Syms arguments, int variant);
    int variant;
} Builtin;

extern const Builtin MATH_BUILTINS[], VEC_BUILTINS[], AGENT_BUILTINS[], SEARCH_BUILTINS[], ROUTE_BUILTINS[];
extern const Builtin FIELD_BUILTINS[], OBSTACLE_BUILTINS[];

Syms call(Compiler *c, Sym function, Syms arguments);

/* Refuses, unless the code only builds the message of a call to `error`. */
Sym cannot_compile(Compiler *c, const char *what);
Node *number_argument(Compiler *c, Syms arguments, int n);
Node *optional_number(Compiler *c, Syms arguments, int n, double otherwise);
Sym vector_argument(Compiler *c, Syms arguments, int n);
