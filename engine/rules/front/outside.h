/* Compiles reads of what lies outside the rule into fetches (fetch.h). */
#pragma once
#include "rules/front/sym.h"
#include "rules/runtime/fetch.h"

Sym fetch(Compiler *c, FetchKind kind, Value from, Value key, Value argument);
Sym fetch_wanted(Compiler *c, Fetch wanted);
bool keeps_changing(Compiler *c, Fetch wanted); /* so that to compile for each result would cost more than it gains */
Sym look_up(Compiler *c, Sym table, Sym key);
bool pin(Compiler *c, Sym sym, Value *value); /* sym_known, after making a fetched value a constant */
Thing identify(Compiler *c, double object);
Objects candidates(Compiler *c, Sym sym);
bool is_data(Compiler *c, double object);  /* a table, but no species, field or route */
bool is_fetchable(Compiler *c, Sym table); /* it is one of a few, which the rule does not change */
const char *string_text(Compiler *c, Value string);
Value string_value(Compiler *c, const char *text);
