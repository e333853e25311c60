/* Indexing, and the tables that a rule makes.
 * Such a table is split into registers while its keys are constants and it is the only one that a variable can hold.
 * Otherwise compilation starts again with it in the machine's heap, where its fields are typed by where it was made. */
#pragma once
#include "rules/front/sym.h"

Sym new_table(Compiler *c, int pc);
Sym index_value(Compiler *c, Sym object, Sym key);
void assign_index(Compiler *c, Sym object, Sym key, Sym value);
Sym length_of(Compiler *c, Sym object);
double known_items(Compiler *c, Sym table, int most); /* how many ipairs would visit, or infinity */
