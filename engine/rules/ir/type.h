/* What the compiler knows about a value without knowing the value. */
#pragma once
#include "base/memory.h"
#include "sim/value.h"

#include <stdint.h>

/* Kinds that exist only inside a rule. */
enum {
    KIND_HEAP_TABLE = KIND_COUNT, /* made by the rule and kept in the machine; x is its number */
    KIND_SPLIT_TABLE,             /* made by the rule and split into registers */
    KIND_ITERATOR,
    KIND_CLOSURE,  /* a function that the rule makes */
    KIND_COUNTER,  /* a shared variable that the rule only adds to; x is how much */
    KIND_UNUSABLE, /* a dead register, or the meeting of things that cannot share one */
};

#define NUMBERS (KINDS(KIND_INTEGER) | KINDS(KIND_FLOAT))
#define BOOLEANS (KINDS(KIND_FALSE) | KINDS(KIND_TRUE))
#define FALSY (KINDS(KIND_NIL) | KINDS(KIND_FALSE))
#define OWN_TABLES (KINDS(KIND_HEAP_TABLE) | KINDS(KIND_SPLIT_TABLE))
#define OWN_FUNCTIONS (KINDS(KIND_ITERATOR) | KINDS(KIND_CLOSURE))
#define INTANGIBLE (KINDS(KIND_SPLIT_TABLE) | OWN_FUNCTIONS | KINDS(KIND_COUNTER) | KINDS(KIND_UNUSABLE))

/* An integer below this can be counted up or down for days without passing 2^53, so that needs no check. */
#define SMALL_INTEGERS 0x1p40
#define SMALL_STEPS 256

typedef struct {
    const double *items; /* object numbers, rising */
    size_t count;
    bool unknown;
} Objects;

typedef struct {
    Kinds kinds;
    Objects objects; /* which, if it is KIND_OBJECT */
    uint64_t sites;  /* which constructors may have made it, if it is the rule's own table */
    bool big;        /* as an integer, it may be past SMALL_INTEGERS */
    bool maybe_self; /* as an agent, it may be the one whose rule this is */
} Type;

/* A type, and which of the value's parts are always the same. */
typedef struct {
    Type type;
    Value fixed;
    unsigned seen, varies; /* a bit for each part */
} Speculation;

bool objects_have(Objects objects, double object);
bool type_covers(const Type *type, const Type *other);

/* Whether code compiled for the speculation is right for the value. */
bool speculation_admits(const Speculation *speculation, Value value);
