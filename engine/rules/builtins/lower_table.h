/* Indexing, and the tables that a rule makes.
 * Such a table is split into registers while its keys are constants and it is the only one that a variable can hold.
 * Otherwise compilation starts again with it in the machine's heap, where its fields are typed by where it was made;
 * or, if it outlives the rule, with it as one of Lua's own (lower_lua_table.h). */
#pragma once
#include "rules/front/sym.h"

Sym new_table(Compiler *c, int pc, int array_size, int hash_size);
Sym index_value(Compiler *c, Sym object, Sym key);
void assign_index(Compiler *c, Sym object, Sym key, Sym value);

/* The table as one of Lua's own that the rule may change. */
Sym changeable_table(Compiler *c, Sym table);
Sym length_of(Compiler *c, Sym object);
double known_items(Compiler *c, Sym table, int most); /* how many ipairs would visit, or infinity */
