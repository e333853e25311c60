/* What the files that turn IR into LIR share. */
#pragma once
#include "rules/lir/builder.h"

/* A mask that has a lane, wherever the code now being written runs. */
typedef struct Known {
    Ref mask;
    const struct Known *outer;
} Known;

typedef struct {
    Reg reg;
    int last_use;
    bool assigned;  /* it is a variable, and something other than a sum changes it */
    bool tested;    /* it is a mask that a branch has depended on */
    Reg first_cell; /* if the lanes hold cells that are usually side by side: that of lane 0 when they are, or else -1
                     */
    Reg outside;    /* a mask that outlives the branch which makes it is also put here */
    const Known *outermost; /* of those branches */
} Binding;

/* A neighbour list, and the loop that goes through it. */
typedef struct {
    const IrInstruction *search, *next, *offset, *loop;
    int fillers;  /* routines that add to it */
    bool grouped; /* it is one sequence of rows, which all lanes go through together */
    bool walking; /* the loop's body is being written, and has a real row that all lanes share */
    Reg more, cursor, crosses_edge, skip, limit;
    Reg listed_from, listed_to; /* the addresses of its rows, if those were not put in the list */
} Walk;

typedef struct {
    Builder builder;
    const Ir *ir;
    LirOptions options;
    Binding *values;
    Walk *walks;
    const Known *known;
    Reg worker, batch, first_row;
    Reg own_cell, own_center[3]; /* in a field's rule */
} Translator;

/* translate.c */
Reg mask_of(Translator *t, Ref value);
Reg lanes_of(Translator *t, Ref value);
Reg row_of(Translator *t, Ref value); /* an integer if all lanes have the same */
bool has_lanes(const Translator *t, Ref mask);
void bind_value(Translator *t, Ref value, Reg reg);
void translate_range(Translator *t, int begin, int end);
void give_up_if_stopped(Translator *t, const Place *place);
Reg load_pointer(Translator *t, Address address); /* one that stays the same throughout a batch */
Reg load_storage(Translator *t, Address address); /* that of a column or a field */
Reg column_address(Translator *t, int species, int column, Copy copy);
Reg read_at(Translator *t, Reg numbers, Reg row, ptrdiff_t further);
Reg row_numbers(Translator *t);

/* Passes the instruction's inputs to a routine, in these lanes. Its results are then to be had from call_result. */
void call_routine(Translator *t, const IrInstruction *instruction, const Routine *routine, Reg lanes);
Reg call_result(Translator *t, int n, LirClass class);

static inline LirClass row_class(const Translator *t) { return t->options.width == 1 ? LIR_INTEGER : LIR_LANES; }

/* cost.c: about how many simple instructions these come to. */
int cost_of(const Translator *t, const IrInstruction *first, const IrInstruction *last);
bool needs_lanes(const Translator *t, const IrInstruction *instruction); /* it must not run under an empty mask */

/* neighbors.c */
bool is_walked_at_once(Translator *t, const IrInstruction *filler); /* before any other routine runs */
void plan_walks(Translator *t);
bool translate_search(Translator *t, const IrInstruction *instruction, Reg when); /* false for other routines */
void list_bounds(Translator *t, int list, Reg from, Reg to); /* sets two variables to the addresses of its rows */
void translate_loop(Translator *t, const IrInstruction *loop);
void translate_next(Translator *t, const IrInstruction *instruction, Reg when);
void translate_offset(Translator *t, const IrInstruction *instruction, Reg when);

/* expand_maths.c */
Reg expand_abs(Builder *b, Reg x);
Reg expand_wrap(Builder *b, Reg x, double size);
Reg expand_exp(Builder *b, Reg x);
Reg expand_sine(Translator *t, const IrInstruction *instruction, Reg when);
Reg expand_random_key(Translator *t, Reg id);
Reg expand_random(Translator *t, Reg key, Reg draw);
Reg whole_to_row(Translator *t, Reg number); /* from 0 up to 2^52 */
Reg row_to_number(Translator *t, Reg row);   /* likewise */
void call_function(Translator *t, const IrInstruction *instruction, const NamedFunction *function, Reg lanes);

/* expand_fields.c: false if it must be called. */
bool expand_field_routine(Translator *t, const IrInstruction *instruction, Reg when);

/* expand_sequence.c: likewise. */
bool expand_sequence_routine(Translator *t, const IrInstruction *instruction, Reg when);
