/* neighbors, nearest, near, and loops over a whole species. */
#pragma once
#include "rules/front/loops.h"
#include "rules/front/sym.h"

Syms iterate_agents(Compiler *c, const Iterator *iterator, Node **more, Node **inside);

/* The number of the species in each lane. */
Node *species_number_of(Compiler *c, Sym value);
