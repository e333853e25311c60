/* Any value that an agent's variable can hold, as four numbers, so that it fits in columns and in vector lanes. */
#pragma once
#include "base/vec.h"

typedef enum {
    KIND_NIL,
    KIND_FALSE,
    KIND_TRUE,
    KIND_INTEGER, /* x, smaller in size than EXACT_INTEGERS */
    KIND_FLOAT,   /* x */
    KIND_VECTOR,  /* x, y, z */
    KIND_AGENT,   /* x is its id, y its slot and z its species */
    KIND_STRING,  /* x is the number that the script layer gave it */
    KIND_OBJECT,  /* likewise, for a table, a function or anything else with an identity */
    KIND_LARGE,   /* any other integer: x is its high half and y its low half */
    KIND_COUNT,
} Kind;

/* A set of kinds. */
typedef unsigned Kinds;
#define KINDS(kind) (1U << (kind))

#define EXACT_INTEGERS 0x1p53

enum { PART_KIND, PART_X, PART_Y, PART_Z, PARTS };

/* Parts that the kind does not use mean nothing. */
typedef union {
    struct {
        double kind, x, y, z;
    };
    double part[PARTS];
} Value;

static inline Value value_of(Kind kind, double x) { return (Value){{kind, x, 0, 0}}; }
static inline Value value_of_vec(Vec v) { return (Value){{KIND_VECTOR, v.x, v.y, v.z}}; }
static inline Kind value_kind(Value value) { return (Kind)(int)value.kind; }
static inline Vec value_vec(Value value) { return vec(value.x, value.y, value.z); }

/* The kinds that use a part. */
static inline Kinds kinds_using(int part) {
    Kinds wide = KINDS(KIND_VECTOR) | KINDS(KIND_AGENT);
    if (part == PART_Z) return wide;
    if (part == PART_Y) return wide | KINDS(KIND_LARGE);
    return part == PART_X ? ~(KINDS(KIND_NIL) | KINDS(KIND_FALSE) | KINDS(KIND_TRUE)) : ~0U;
}
