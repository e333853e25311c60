/* Lua's own tables, read and changed where they lie (tables/transaction.h): those in agents' variables, large or
 * changing ones outside the rule, and those that the rule makes to keep. Keys are as to_stored gives them. */
#pragma once
#include "rules/front/sym.h"

/* Whether it is not known which object it is, so that its x may be a handle. */
static inline bool is_unlisted(Sym sym) {
    return sym.type.kinds & KINDS(KIND_OBJECT) && sym.type.objects.unknown && !is_constant(sym.part[PART_X]);
}

Sym new_lua_table(Compiler *c, int array_size, int hash_size);
Sym index_lua_table(Compiler *c, Sym table, Sym key);
void assign_lua_table(Compiler *c, Sym table, Sym key, Sym value);
Sym lua_table_length_of(Compiler *c, Sym table);
void shift_lua_table(Compiler *c, Sym table, Node *first, Node *last); /* as lua_table_shift does */

/* With an x that tells objects apart, and is negative just for a table. For `==` it gives up on an __eq function. */
Sym with_identity(Compiler *c, Sym sym, bool for_equality);

/* The objects that an unlisted one has been at this site, as the function or as an argument. The run stops if it is
 * another. */
Objects observed_objects(Compiler *c, Sym sym, bool is_called);
