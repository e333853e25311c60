/* Counting into a variable outside the rule (tables/counter.h). Once a pass has seen the variable assigned, reading it
 * gives a KIND_COUNTER, which can only be added to and stored back. */
#pragma once
#include "rules/front/bytecode.h"
#include "rules/front/sym.h"
#include "rules/tables/counter.h"

typedef struct {
    Counter *counter;
    const char *name;
    const void *home;
    const Routine *routine;
    int reads; /* only the latest may be stored back, and only once */
    Scope *read_in;
} Counted;

/* False if what the fetch names is no counter. */
bool read_counter(Compiler *c, const Fetch *wanted, Sym *counter);
Sym add_to_counter(Compiler *c, Opcode opcode, Sym a, Sym b);

/* Refuses unless the assignment is such a count. */
void assign_outside(Compiler *c, Fetch target, const char *name, Sym value);
_Noreturn void refuse_counter(Compiler *c, Sym counter);
