/* world:cells_around, and field:count of a value that varies. */
#pragma once
#include "rules/front/loops.h"
#include "rules/front/sym.h"

/* The offset before the first cell. */
Sym cells_start(Compiler *c, const Iterator *iterator);

/* Moves the offset on. `more` is the lanes that have not ended, and `inside` those of them that are at a cell. */
Syms iterate_cells(Compiler *c, const Iterator *iterator, Sym *offset, Node **more, Node **inside);
