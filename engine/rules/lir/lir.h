/* The low-level IR: a rule (ir/ir.h) at one width, as the few simple operations that every processor has. All that is
 * not about an instruction set is done by now: masks have become branches where that pays, neighbour loops walk
 * groups, and common routines are expanded. A back end has only to choose registers and instructions.
 *
 * There are two functions. `setup` runs once for each batch, and leaves its results in the registers that are `kept`.
 * `body` runs the rule for the frame's rows, a block at a time. Each gives 0, or the number of the place at which it
 * gave up. It looks for Stop only in loops and searches, so give it a few rows at a time. Control flow is structured,
 * as WebAssembly wants it.
 *
 * A register may be read before it is written, where op.h leaves a value unspecified, but never to form an address. */
#pragma once
#include "rules/ir/ir.h"
#include "rules/runtime/worker.h"

enum { LIR_MAX_WIDTH = OPERAND_PADDING, LIR_CACHE_BITS = 7 };

typedef int32_t Reg;
enum { NO_REG, LIR_FRAME /* holds the address of the LirFrame */ };

typedef enum {
    LIR_INTEGER, /* 64 bits, for all lanes together: an address, a count, or a row that they share */
    LIR_LANES,   /* 64 bits in each lane */
    LIR_MASK,    /* true or false in each lane */
} LirClass;

typedef struct {
    LirClass class;
    bool constant; /* no instruction writes it. Each lane holds `bits`, which for a mask are all alike. */
    bool kept;     /* `setup` writes it, and `body` may read it */
    uint64_t bits;
} LirRegister;

/* Below, x, y and z are the inputs. The result may be one of them. */
typedef enum {
    /* In any class. */
    LIR_MOVE,
    LIR_AND,
    LIR_OR,
    LIR_XOR,
    LIR_AND_NOT, /* x and not y */

    /* On integers, or on lanes of them. They wrap round. */
    LIR_INT_ADD,
    LIR_INT_SUBTRACT,
    LIR_INT_MULTIPLY,
    LIR_SHIFT_LEFT,  /* by `shift` */
    LIR_SHIFT_RIGHT, /* bringing in zeros */

    /* On lanes of doubles, as in op.h. */
    LIR_ADD,
    LIR_SUBTRACT,
    LIR_MULTIPLY,
    LIR_DIVIDE,
    LIR_MIN,
    LIR_MAX,
    LIR_SQRT,
    LIR_FLOOR,

    /* From lanes to a mask. */
    LIR_LESS,
    LIR_LESS_EQUAL,
    LIR_EQUAL,
    LIR_INT_LESS, /* signed */
    LIR_INT_EQUAL,

    /* On lanes, under the mask z. */
    LIR_SELECT,         /* z ? x : y */
    LIR_KEEP,           /* z ? x : 0. There is no y. */
    LIR_ADD_WHERE,      /* z ? x + y : x. x is never -0, so adding +0 in the other lanes does as well. */
    LIR_SUBTRACT_WHERE, /* z ? x - y : x, or equally x - (z ? y : +0) */

    /* Between classes. The last three occur only at a width of 1. */
    LIR_SPLAT,      /* an integer's bits, in every lane */
    LIR_MASK_BITS,  /* an integer with a bit for each lane */
    LIR_LANE_BITS,  /* the lane's bits, as an integer */
    LIR_TO_INTEGER, /* of a double, rounding towards zero. Anything, but no trap, if it does not fit. */
    LIR_TO_NUMBER,  /* of a signed integer */

    /* The address is x + (y << shift) + offset, where y may be missing. It need not be aligned. */
    LIR_LOAD,        /* an unsigned integer of `size` bytes: 1, 4 or 8 */
    LIR_LOAD_LANES,  /* 8 bytes for each lane */
    LIR_LOAD_SPLAT,  /* 8 bytes, into every lane */
    LIR_LOAD_HALVES, /* 4 bytes, into both halves of every lane. Never at a width of 1, nor are the next two. */
    LIR_LOAD_WIDEN,  /* an unsigned integer of 4 bytes for each lane */
    LIR_GATHER,      /* y is lanes, so each has an address of its own, from which it gets 8 bytes */
    LIR_STORE,       /* the integer z, in `size` bytes: 4 or 8 */
    LIR_STORE_LANES, /* z */

    /* Calls function(the frame's worker, the frame's address + offset, x), and gives up if that returns false. */
    LIR_CALL,

    /* These three have a test. */
    LIR_GIVE_UP,
    LIR_IF,
    LIR_REPEAT, /* ends a loop, and goes back if the test holds. There is no other way out but to give up. */
    LIR_END_IF,
    LIR_LOOP,
} LirOp;

typedef struct {
    LirOp op;
    Reg out, in[3];
    /* LIR_MASK_BITS holds if any lane of x does. LIR_INT_LESS and LIR_INT_EQUAL compare the integers x and y.
     * At a width of 1, LIR_LESS, LIR_LESS_EQUAL and LIR_EQUAL compare lanes. */
    LirOp test;
    bool negated;
    bool cold; /* an LIR_IF whose test seldom holds */
    uint8_t shift, size;
    int32_t offset;
    int place; /* where it gives up: places.items[place - 1] */
    RoutineFunction *function;
} LirInstruction;

typedef ARRAY(LirInstruction) LirCode;

/* All zeros is an empty one. It points into the IR, and into the world. */
typedef struct {
    int width;
    LirCode setup, body;
    ARRAY(LirRegister) registers;
    ARRAY(const Place *) places;
    ARRAY(Operands) calls; /* as the frame has them, but without their pointers */
} Lir;

/* Both have their bits flipped, so that zeros say only that a NaN gives a NaN. */
typedef struct {
    uint64_t argument, result;
} CachedResult;

/* One thread's memory, zeroed at first. A back end may keep more of its own after lir_frame_size bytes. */
typedef struct {
    alignas(CACHE_LINE) double in[MAX_INPUTS][LIR_MAX_WIDTH], out[MAX_OUTPUTS][LIR_MAX_WIDTH];
    int64_t lane_numbers[LIR_MAX_WIDTH];
    CachedResult exps[1 << LIR_CACHE_BITS];
    uint64_t begin, end; /* the rows for `body`: at least one, from a multiple of the width */
    Worker *worker;
    Operands calls[];
} LirFrame;

typedef struct {
    int width;          /* 1, 2, 4 or 8 */
    const Field *field; /* if the lanes are its cells */
    /* If it is code in sequence, what that runs with. Its routines may move columns and fields in memory, and the
     * tables that it makes outlast the block. */
    const struct Execution *execution;
} LirOptions;

/* Leaves the body empty if the rule is too large. Call lir_free whatever it returns. */
Status lir_translate(Lir *lir, const Ir *ir, LirOptions options);
void lir_free(Lir *lir);

size_t lir_frame_size(const Lir *lir); /* whole cache lines */
void lir_frame_begin(const Lir *lir, LirFrame *frame, Worker *worker);

static inline const Place *lir_place(const Lir *lir, int number) {
    return number ? lir->places.items[number - 1] : NULL;
}
static inline bool lir_opens_region(LirOp op) { return op == LIR_IF || op == LIR_LOOP; }
static inline bool lir_closes_region(LirOp op) { return op == LIR_END_IF || op == LIR_REPEAT; }
