/* Turns a Lua function into IR, and that into a program for the batch machine. docs/architecture.md describes the
 * method. */
#pragma once
#include "rules/machine/program.h"
#include "rules/runtime/fetch.h"
#include "rules/runtime/worker.h"
#include "rules/tables/counter.h"

/* All zeros is an empty one. It owns its memory even if a Lua error cuts the compiler short. */
typedef struct {
    Arena arena;
    Fetches fetches; /* valid whether or not it compiled, to tell when another try might */
    ValueMap fetch_numbers;
    Feedback *feedback;    /* the rule's, which must be set before compiling */
    struct Plan *sequence; /* likewise, if it is code in sequence (sequence/plan.h) */
    bool compiled;
    Place first_line;
    bool uses_lua_tables, changes_tables; /* it needs a transaction; and that needs claims */
    ARRAY(Counter *) counters;
    Ir ir;
    Program program;
    bool needs_slots;                    /* it finds agents by their slots */
    ARRAY(const Field *) object_fields;  /* by object number: the fields that lanes may choose among, or NULL */
    ARRAY(size_t) routes, object_routes; /* those that it may ask; and the same by object number, or NO_ROUTE */
    Diagnostic slow_note;                /* if it was refused */
    ARRAY(Diagnostic) remarks;
} Compilation;

/* Also gives memory to the columns that the program writes. If that changes the species' layout, compile again.
 * With a field, it is that field's rule, and the species is one that has no agents. */
Status compile(Compilation *result, const Host *host, Species *species, const Field *field, Value step);

/* What its code runs with, but for the species or the field of its lanes. */
Batch compilation_batch(const Compilation *compilation, World *world, uint64_t random_key);
void compilation_free(Compilation *compilation);
