/* Compiles a question about a whole species, with the meaning that script/api/choosing.h gives it.
 *
 * Most such questions have one answer for all who ask, or one for each value of the locals that their functions
 * capture. So a worker remembers each answer under those values until the rule has run, and only the first agent that
 * asks goes through the species. That is done only where nothing could tell: the question draws no random number,
 * changes nothing, and does not name the asking agent. */
#pragma once
#include "rules/front/sym.h"

/* Inlines the call. Only a single result that is no table may be shared. */
Syms survey(Compiler *c, Sym function, Syms arguments, bool may_share);
