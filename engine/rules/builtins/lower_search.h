/* neighbors, nearest, near, and loops over a whole species. */
#pragma once
#include "rules/front/loops.h"
#include "rules/front/sym.h"

Syms iterate_agents(Compiler *c, const Iterator *iterator, Node **more, Node **inside);

/* For an iterator that is called just once, as in `Sheep:at(pos)()`. */
Syms first_listed(Compiler *c, Iterator *iterator);

/* The offset to a row, and whether it is within the limit. `list` may be -1, as for OP_OFFSET. */
Syms offset_to(Compiler *c, size_t species, Node *row, Node *const center[3], Node *limit, int list);

/* The number of the species in each lane. */
Node *species_number_of(Compiler *c, Sym value);
