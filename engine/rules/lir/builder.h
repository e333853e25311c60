/* Writes LIR. It folds constant masks, shares equal computations, and moves into `setup` whatever depends only on
 * constants and on what is there already. When memory runs out, or the code grows too long, it jumps to `escape`. */
#pragma once
#include "rules/lir/lir.h"

#include <setjmp.h>

enum { BUILD_NO_MEMORY = 1, BUILD_TOO_LARGE };

typedef struct {
    LirInstruction maker; /* if it is computed from other registers alone */
    int region;           /* in which that was */
    int written;          /* the length of the body when it last was */
    bool changes;
    Reg next; /* in its hash chain */
} RegisterFacts;

typedef struct {
    int outer;
    bool open;
} BuilderRegion;

enum { BUILDER_BUCKETS = 4096 };

typedef struct {
    Lir *lir;
    bool in_setup;
    int region, last_loop;
    Reg none, all;
    ARRAY(RegisterFacts) facts;
    ARRAY(BuilderRegion) regions;
    Reg buckets[BUILDER_BUCKETS];
    jmp_buf escape;
} Builder;

typedef struct {
    Reg base, index;
    int shift;
    ptrdiff_t offset;
} Address;
#define FIELD_AT(base, Type, member) ((Address){base, .offset = offsetof(Type, member)})

typedef struct {
    LirOp op;
    Reg x, y;
    bool negated;
} Test;

void builder_begin(Builder *b, Lir *lir);
void builder_must(Builder *b, Status status);

/* Drops the instructions whose results nothing needs. */
void builder_finish(Builder *b);
void builder_free(Builder *b);

static inline LirClass lir_class(const Builder *b, Reg reg) { return b->lir->registers.items[reg].class; }

/* Whether it is the same throughout a batch. */
static inline bool lir_is_invariant(const Builder *b, Reg reg) {
    return reg <= LIR_FRAME || b->lir->registers.items[reg].constant || b->lir->registers.items[reg].kept;
}

Reg lir_constant(Builder *b, LirClass class, uint64_t bits);
static inline Reg lir_number(Builder *b, double number) { return lir_constant(b, LIR_LANES, bits_of(number)); }
static inline Reg lir_integer(Builder *b, uint64_t value) { return lir_constant(b, LIR_INTEGER, value); }

/* The results of these never change. */
Reg lir_op(Builder *b, LirOp op, Reg x, Reg y);
Reg lir_under(Builder *b, LirOp op, Reg x, Reg y, Reg mask);
Reg lir_shift(Builder *b, LirOp op, Reg x, int shift);
Reg lir_load(Builder *b, LirOp op, Address address, size_t size);
Reg lir_load_once(Builder *b, LirOp op, Address address, size_t size); /* what stays the same throughout a batch */
Reg lir_snapshot(Builder *b, Reg reg);                                 /* what it holds now */

/* With a constant in the class of x. */
static inline Reg lir_with_bits(Builder *b, LirOp op, Reg x, uint64_t bits) {
    return lir_op(b, op, x, lir_constant(b, lir_class(b, x), bits));
}
static inline Reg lir_with(Builder *b, LirOp op, Reg x, double y) { return lir_op(b, op, x, lir_number(b, y)); }

/* A variable may be set any number of times, until it is frozen. */
Reg lir_variable(Builder *b, LirClass class);
void lir_set(Builder *b, Reg variable, LirOp op, Reg x, Reg y, Reg mask);
Reg lir_freeze(Builder *b, Reg variable);
static inline void lir_move(Builder *b, Reg variable, Reg x) { lir_set(b, variable, LIR_MOVE, x, NO_REG, NO_REG); }
static inline bool lir_changes(const Builder *b, Reg reg) { return b->facts.items[reg].changes; }

void lir_store(Builder *b, Address address, Reg value, size_t size);
void lir_call(Builder *b, RoutineFunction *function, Operands operands, Reg lanes, const Place *place);

Test lir_any(Builder *b, Reg mask);
static inline Test lir_not(Test test) { return (Test){test.op, test.x, test.y, !test.negated}; }
static inline Test lir_nonzero(Builder *b, Reg integer) {
    return (Test){LIR_INT_EQUAL, integer, lir_integer(b, 0), true};
}

void lir_give_up(Builder *b, Test test, const Place *place);
void lir_if(Builder *b, Test test);
void lir_if_seldom(Builder *b, Test test);
void lir_end_if(Builder *b);
void lir_loop(Builder *b);
void lir_repeat(Builder *b, Test test);
