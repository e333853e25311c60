/* The routines of code in sequence, which has one lane. Each comment gives the inputs, then the outputs.
 * `draws` is the count of random numbers drawn so far. */
#pragma once
#include "rules/ir/op.h"

/* routines_call.c */
extern const Routine ROUTINE_BEGIN_CALL; /* -> the row or cell, draws, the number of its signature */
extern const Routine ROUTINE_END_CALL;   /* draws */
extern const Routine ROUTINE_STREAM_KEY; /* -> the key of the random numbers */
extern const Routine ROUTINE_ARGUMENT;   /* -> the value a of a later call */
extern const Routine ROUTINE_RESULT;     /* a measure's number */
extern const Routine ROUTINE_LOAD_HELD;  /* -> the value of held variable a */
extern const Routine ROUTINE_STORE_HELD; /* its value */
extern const Routine ROUTINE_EMPTY_HEAP; /* the code has no more use for the tables that it made for itself */
extern const Routine ROUTINE_CELL_PLACE; /* a cell of field a -> its centre */

/* These two are copied, to be given a context. */
extern const Routine ROUTINE_ASK;     /* -> the value of a Fetch, as it is now, if that is of the kinds a */
extern const Routine ROUTINE_DECLINE; /* gives up, with a text for the reason */

/* routines_change.c: a is the species, and b a column of it. Positions lie in the world. */
extern const Routine ROUTINE_WRITE;       /* row, number */
extern const Routine ROUTINE_GROW_LOG;    /* makes room in the undo log for one more */
extern const Routine ROUTINE_WRITE_NEW;   /* row, number: for an agent that this call has made */
extern const Routine ROUTINE_WRITE_WHOLE; /* row, a value: for a variable that indexes must hear of */
extern const Routine ROUTINE_NOTE_TABLE;  /* row: its variable may now hold a table that has no number */
extern const Routine ROUTINE_MOVE;        /* row, x, y, z */
extern const Routine ROUTINE_KILL;        /* row */
extern const Routine ROUTINE_FIND_PLACE;  /* radius, draws -> x, y, z, draws */
extern const Routine ROUTINE_SPAWN;       /* x, y, z, draws -> row, draws */
extern const Routine ROUTINE_BEAR;        /* x, y, z, and the heading's -> row */
extern const Routine ROUTINE_SET_CELL;    /* field, cell, value */
extern const Routine ROUTINE_ADD_TO_CELL; /* field, cell, amount */
extern const Routine ROUTINE_FILL_FIELD;  /* value, for field a */
extern const Routine ROUTINE_STOP_RUN;

/* routines_search.c: b is the species, and a the list that they fill. */
extern const Routine ROUTINE_LIVES;        /* row -> 1 or 0 */
extern const Routine ROUTINE_LIVING;       /* -> how many */
extern const Routine ROUTINE_PICK_LIVING;  /* a number in [0, 1) -> the row or 0, and whether there is one */
extern const Routine ROUTINE_LIST_LIVING;  /* in order of id */
extern const Routine ROUTINE_SHUFFLE_LIST; /* draws -> draws */
extern const Routine ROUTINE_LIST_AT;      /* x, y, z */
extern const Routine ROUTINE_LIST_WITHIN;  /* x, y, z, radius, row to skip */
extern const Routine ROUTINE_LIST_FEW;     /* the same, and how many */
extern const Routine ROUTINE_KEEP_OFFSETS; /* x, y, z: saves the way from there to each in the list */
extern const Routine ROUTINE_KEPT_OFFSET;  /* row -> x, y, z */
extern const Routine ROUTINE_NEAREST_NOW;  /* as ROUTINE_NEAREST */
extern const Routine ROUTINE_FREE_CELL;    /* x, y, z, radius, draws -> x, y, z, whether there is one, draws */

/* For routines: the one lane of an operand. */
#define NUMBER_IN(n) (*operands->in[n])
#define ROW_IN(n) ((size_t)bits_of(*operands->in[n]))
#define DRAWS_IN(n) ((uint64_t)(int64_t)*operands->in[n])
#define SET_DRAWS(n, draws) (*operands->out[n] = (double)(int64_t)(draws))
#define SET_VEC(n, v) (*operands->out[n] = (v).x, *operands->out[(n) + 1] = (v).y, *operands->out[(n) + 2] = (v).z)
