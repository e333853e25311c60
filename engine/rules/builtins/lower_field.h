/* Reading and adding to fields, and the ends of a field's own rule. Each repeats script/api/field_library.c. */
#pragma once
#include "rules/front/sym.h"

void compile_cell_rule(Compiler *c, Value step);
