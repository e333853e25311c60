/* The operations that a compiled rule is made of. */
#pragma once
#include "sim/species.h"

enum { LANES = BLOCK_ROWS, MAX_INPUTS = 9, MAX_OUTPUTS = 5, LONGEST_RUN = 3 };
typedef uint64_t Mask;

typedef enum {
    /* These run even under an empty mask. */
    OP_END,
    OP_AND,
    OP_OR,
    OP_AND_NOT,
    OP_MASK_COPY,
    OP_MASK_ADD_TO, /* in[0] |= when */
    OP_REPEAT,      /* in[0] = when; goes back to instruction a unless that is empty */
    /* These give a mask first, which is empty if they are skipped. */
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_SAME_BITS,
    OP_NEXT,   /* of list a: the lanes that have a candidate left, and its row */
    OP_OFFSET, /* to row in[0] of species a from in[1..3]: whether its square is at most in[4]; x, y, z, square */
    /* The rest. */
    OP_CONSTANT,
    OP_INPUT,
    OP_ROW,
    OP_LOAD, /* species a, column b */
    OP_STORE,
    OP_GATHER,
    OP_COPY,
    OP_SAFE_ROW,
    OP_SELECT,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_MULTIPLY_Z, /* zero stays +0, as in base/vec.h */
    OP_DIVIDE_Z,
    OP_MULTIPLY_ADD, /* rounds twice */
    OP_DOT2,
    OP_DOT3,
    OP_MIN,
    OP_MAX,
    OP_NEGATE,
    OP_ABS,
    OP_SQRT,
    OP_FLOOR,
    OP_SIN,
    OP_COS,
    OP_EXP,
    OP_WRAP,     /* into [0, number) */
    OP_FUNCTION, /* a C function of one or two numbers, a lane at a time */
    OP_ASSIGN,   /* these change in[0], in the lanes of the mask */
    OP_ADD_TO,
    OP_SUBTRACT_FROM,
    OP_ADD_GATHERED,
    OP_GIVE_UP,
    OP_CHECK, /* gives up unless the size of in[0] is below number */
    OP_ROUTINE,
    /* These exist only in the compiler. */
    OP_EVERY,
    OP_NONE,
    OP_BLOCK,
    OP_VARIABLE,
    OP_RESULT,
    OP_LOOP,
} Op;

enum { FIRST_TEST = OP_LESS, LAST_TEST = OP_OFFSET };
typedef enum {
    FREE,    /* depends only on its inputs, and is safe on rubbish */
    PINNED,  /* depends only on its inputs, but stays under its mask */
    ORDERED, /* reads something that changes */
    EFFECT,  /* is needed even if nothing uses its result */
    UPDATE,  /* changes the variable in[0], and is needed if that is */
} Purity;

typedef struct {
    const char *file;
    int line;
} Place;

typedef double NumberFunction(double a, double b);

typedef struct {
    const char *name;
    NumberFunction *run;
} NamedFunction;
#define NAMED(function) ((NamedFunction){#function, function})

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

/* `in` and `out` have a letter for each operand: n for a number, r for a row, and w for a word, which may be either. */
typedef struct {
    const char *name, *in, *out;
    Purity purity;
    RoutineFunction *run;
    const void *context; /* where one function serves many routines */
} Routine;

static inline int column_number(int variable, int part) { return variable * PARTS + part; }
