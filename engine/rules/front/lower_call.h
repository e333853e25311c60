/* Calls: Lua functions are inlined, and built-in ones compile as their descriptors say. */
#pragma once
#include "base/range.h"
#include "rules/front/sym.h"

Syms call(Compiler *c, Sym function, Syms arguments);

/* Refuses, unless the code only builds the message of a call to `error`. */
Sym cannot_compile(Compiler *c, const char *what);
Node *number_argument(Compiler *c, Syms arguments, int n);
Node *optional_number(Compiler *c, Syms arguments, int n, double otherwise);
Sym vector_argument(Compiler *c, Syms arguments, int n);
Sym position_argument(Compiler *c, Syms arguments, int n); /* finite, and with no z in a flat world */

/* These give up in the lanes where it is not so. */
void expect_in_range(Compiler *c, Node *x, Range range);
void expect_table(Compiler *c, Sym sym);
void expect_function(Compiler *c, Sym sym);
