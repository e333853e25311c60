/* Compiles reads of what lies outside the rule into fetches (fetch.h). */
#pragma once
#include "rules/front/sym.h"
#include "rules/runtime/fetch.h"

Sym fetch(Compiler *c, FetchKind kind, Value from, Value key, Value argument);
Sym fetch_wanted(Compiler *c, Fetch wanted);
Sym look_up(Compiler *c, Sym table, Sym key);
bool pin(Compiler *c, Sym sym, Value *value); /* sym_known, after making a fetched value a constant */
Thing identify(Compiler *c, double object);
Objects candidates(Compiler *c, Sym sym);
const char *string_text(Compiler *c, Value string);
Value string_value(Compiler *c, const char *text);
