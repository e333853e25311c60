/* Compiles a call from its descriptor alone. The checks that script/api/binding.c makes become part of the graph, so
 * the call itself cannot give up, and is dropped if nothing uses it. */
#pragma once
#include "rules/front/sym.h"
#include "rules/host.h"

/* For a built-in function that has a `scalar` or a `number`. */
Syms lower_builtin(Compiler *c, Thing function, Syms arguments);
