/* What the compiler makes and the batch machine runs.
 *
 * A program works on a block of 64 agents, one to a lane. A register holds a double for each lane, and a mask a bit.
 * Every instruction names the mask of the lanes that need it, and is skipped if that is empty. Otherwise cheap ones
 * compute all lanes, so lanes outside the mask hold rubbish, which only a select or a masked write can leave out.
 * Rows are held as integers, in the bits of a double. */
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
enum { MASK_NONE, MASK_EVERY, MASK_BLOCK, FIXED_MASKS };

typedef struct Machine Machine;
typedef struct Instruction Instruction;
typedef double NumberFunction(double a, double b);

/* An operation too rare or too irregular for the machine's main loop. Returns false to give up. */
typedef bool Routine(Machine *machine, const Instruction *instruction, Mask lanes);

typedef struct {
    const char *file;
    int line;
} Place;

struct Instruction {
    uint16_t op, when, out[MAX_OUTPUTS], in[MAX_INPUTS];
    uint16_t run; /* of an update: how many from here on differ only in their operands, and so can share one pass */
    int32_t a, b;
    double number;
    union {
        Routine *routine;
        NumberFunction *function;
    };
    const Place *place;
};

typedef struct {
    Instruction *uniform; /* the same for every agent, so run once in a step */
    Instruction *code;
    int registers, masks, lists;
} Program;

static inline int column_number(int variable, int part) { return variable * PARTS + part; }
