/* Compiles a call from its descriptor alone. The checks that script/api/binding.c makes become part of the graph, so
 * the call itself cannot give up, and is dropped if nothing uses it. */
#pragma once
#include "rules/front/sym.h"
#include "rules/host.h"

/* For a built-in function that has a `scalar` or a `number`. */
Syms lower_builtin(Compiler *c, Thing function, Syms arguments);

/* Whether it is such a call, and knows no more of the world than its shape, its obstacles and random numbers. */
bool routine_reads_only_arguments(const Routine *routine);
