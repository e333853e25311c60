/* The operations of the IR (ir.h), and exactly what each one means.
 *
 * An operation works on a block of lanes, each by itself, and a block may have from 1 to LANES of them. It names a
 * mask, `when`, of the lanes that it is for. In the other lanes its numbers and rows are unspecified, its mask is
 * false, and it has no effect. So with an empty `when` a back end need only clear the mask result, if there is one.
 *
 * Arithmetic is IEEE 754 double precision, rounded to nearest after each step as written: never fuse a multiplication
 * with an addition. A NaN's sign and payload are unspecified. To give up is to end the whole run of the rule, whose
 * caller then drops every effect. */
#pragma once
#include "sim/species.h"

enum { LANES = BLOCK_ROWS, MAX_INPUTS = 9, MAX_OUTPUTS = 5 };
typedef uint64_t Mask; /* a bit for each lane, where a mask is passed to C */

/* What a value holds in each lane. The letters spell operands' types in OpInfo and Routine. */
typedef enum {
    IR_UNTYPED = 0,
    IR_MASK = 'm',
    IR_NUMBER = 'n', /* a double */
    IR_ROW = 'r',    /* a 64-bit integer: an agent's row, a field's cell, or the key of random numbers */
    IR_WORD = 'w',   /* a number in some lanes and a row in others. It is used as either with its bits unchanged. */
} IrType;

/* Below, x, y and so on are the inputs in order, and a, b and `number` are fixed when the rule is compiled. */
typedef enum {
    /* Logic. These hold in every lane, and their `when` is `every`. */
    OP_AND,
    OP_OR,
    OP_AND_NOT, /* x and not y */

    /* Tests. The first three are false if either side is NaN. */
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_SAME_BITS,

    /* Where values come from and go to. Column b of species a is part b % PARTS of its variable b / PARTS. */
    OP_CONSTANT, /* the bits of `number` */
    OP_INPUT,    /* part b of the batch's input a, which is fetched from Lua before each run */
    OP_ROW,      /* the block's first row, plus the lane's number */
    OP_LOAD,     /* the column's `now` at that row */
    OP_STORE,    /* sets the column's `next` at that row to x. It may also write the block's other lanes. */
    OP_SAFE_ROW, /* x where the mask y holds, and row 0 in all other lanes, also those outside `when` */
    OP_GATHER,   /* the column's `now` at row x, which is safe: it can be read in every lane, unless `when` is empty */

    /* Neighbours. Routines fill a list, which has a sequence of rows for each lane and one cursor for them all. */
    OP_NEXT,   /* whether list a has a row at its cursor, and that row, which is safe. Moves the cursor on by one.
                * b is the rows' species, or -1 if lanes differ. */
    OP_OFFSET, /* row, x, y, z, limit -> within, dx, dy, dz, square. The row is a safe one of species a.
                * dx is wrap_gap(its x - x) on an axis that wraps, or else the plain difference; so are dy and dz.
                * square is dx * dx + dy * dy, and then + dz * dz in 3D; in 2D dz is unspecified.
                * within is square <= limit. If b >= 0 the row is from list b, and nothing needs to wrap unless
                * that list says that it crosses an edge. */

    OP_SELECT, /* x where the mask z holds, otherwise y */
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MULTIPLY_Z, /* x != 0 ? x * y : +0, as base/vec.h scales a vector's z */
    OP_DIVIDE_Z,   /* x != 0 ? x / y : +0 */
    OP_DOT2,       /* x0, x1, y0, y1 -> (x0 * x1 + y0 * y1) + 0.0 */
    OP_DOT3,       /* x0, x1, y0, y1, z0, z1 -> (x0 * x1 + y0 * y1) + z0 * z1 */
    OP_MIN,        /* y < x ? y : x */
    OP_MAX,        /* x < y ? y : x */
    OP_NEGATE,     /* flips the sign bit */
    OP_ABS,        /* clears it */
    OP_SQRT,
    OP_FLOOR,
    OP_SIN, /* these three give the bits of base/maths.h, as base/maths_lanes.h does */
    OP_COS,
    OP_EXP,
    OP_WRAP,     /* wrap_coordinate(x, number) of sim/space.h */
    OP_FUNCTION, /* function.run(x, y), which has no effects and accepts any numbers */

    /* Variables are the only values that change. An operation that reads one gets what it holds at that moment.
     * An update changes the variable x in the lanes of `when`, and the others keep what they hold. */
    OP_VARIABLE,       /* begins as x */
    OP_UNSET_VARIABLE, /* begins unspecified */
    OP_MASK_VARIABLE,  /* begins as the mask x, which lies within `when` */
    OP_COPY,           /* x, kept safe from later updates */
    OP_ASSIGN,         /* x = y */
    OP_ADD_TO,         /* x = x + y */
    OP_SUBTRACT_FROM,  /* x = x - y */
    OP_MASK_ADD_TO,    /* x = true */

    OP_GIVE_UP, /* if there is a lane in `when` */
    OP_CHECK,   /* gives up unless |x| < number, so also for NaN */
    OP_ROUTINE, /* calls routine->run, unless `when` is empty, and gives up if that returns false */

    /* Regions, which nest. Whatever is in a region is only for lanes in the `when` that opens it. If there are none,
     * a back end may jump past the region, once it has cleared those masks made inside that are used later. */
    OP_IF,
    OP_END_IF,
    OP_LOOP,   /* its `when` is the x of its OP_REPEAT. Nothing made inside is used after it, so results leave through
                * variables. */
    OP_REPEAT, /* ends a loop. Sets the mask variable x to `when`, and goes back to the OP_LOOP unless that is empty.
                * Before going back it gives up if the world's cancel flag or the batch's `gave_up` is set. */
    OP_COUNT,

    /* Nodes of the front end's graph that are not operations, and never reach the IR. */
    OP_RESULT = OP_COUNT,
    OP_FIXED_MASK,
} Op;

typedef enum {
    FREE,    /* depends only on its inputs, and is safe on any bits, so it may run in more lanes or sooner */
    PINNED,  /* depends only on its inputs, but stays under its mask */
    ORDERED, /* reads something that changes */
    GUARD,   /* is needed even if nothing uses its result, but not a second time */
    EFFECT,  /* is needed every time */
    UPDATE,  /* changes the variable in[0], and is needed if that is */
} Purity;

/* What a or b stands for. A column is one of species a. */
typedef enum { FIXED_NOTHING, FIXED_SPECIES, FIXED_COLUMN, FIXED_LIST, FIXED_INPUT, FIXED_PART } Fixed;

typedef double NumberFunction(double x, double y);

typedef struct {
    const char *name;
    NumberFunction *run;
} NamedFunction;
#define NAMED(function) ((NamedFunction){#function, function})

enum {
    OP_IS_LOGIC = 1 << 0,
    OP_IS_VARIABLE = 1 << 1,
    OP_PASSES_ON = 1 << 2,  /* its words go unchanged to its result, or to the variable that it updates */
    OP_PER_BLOCK = 1 << 3,  /* it differs between blocks, though no input does */
    OP_HAS_NUMBER = 1 << 4, /* it uses `number` */
    OP_READS_ROW = 1 << 5,  /* its first input must be a safe row */
    OP_GIVES_ROW = 1 << 6,  /* the row that it gives is safe */
    OP_MAY_OMIT_B = 1 << 7, /* b may be -1 */
};

typedef struct {
    const char *name, *in, *out; /* a letter of IrType for each input and result; only the first result is a mask */
    Purity purity;
    unsigned flags;
    NumberFunction *evaluate; /* the meaning in one lane, if one or two inputs decide it. A test gives 1 or 0. */
    Fixed a, b;
} OpInfo;

typedef struct Worker Worker; /* runtime/worker.h */

/* Each input and output is an array with a value for each lane, and room up to the next multiple of OPERAND_PADDING.
 * No output overlaps an input. */
typedef struct {
    const double *in[MAX_INPUTS];
    double *out[MAX_OUTPUTS];
    int a, b;
    double number;
    const void *context; /* the routine's */
} Operands;
enum { OPERAND_PADDING = 8 };

/* An operation too rare or too irregular for a back end to know: all call the same C function, at their own width.
 * `lanes` is never empty. It returns false to give up. */
typedef bool RoutineFunction(Worker *worker, const Operands *operands, Mask lanes);

/* The fields are those of OpInfo. No operand is a mask. A routine that is neither a GUARD nor an EFFECT is dropped
 * when nothing uses its results, even if it would have given up. */
typedef struct {
    const char *name, *in, *out;
    Purity purity;
    RoutineFunction *run;
    const void *context; /* where one function serves many routines */
    Fixed a, b;
    unsigned flags;
} Routine;

/* The row of the table of operations; for an OP_ROUTINE, that of its routine. */
OpInfo op_info(Op op, const Routine *routine);

typedef struct {
    const char *file;
    int line;
} Place;

static inline int column_number(int variable, int part) { return variable * PARTS + part; }

static inline Column *numbered_column(const Species *species, int number) {
    return species_column(species, number / PARTS, number % PARTS);
}
