#include "rules/ir/op.h"

#include "base/maths.h"
#include "base/random.h"

#include <assert.h>

static double less(double x, double y) { return x < y; }
static double less_equal(double x, double y) { return x <= y; }
static double equal(double x, double y) { return x == y; }
static double same_bits(double x, double y) { return bits_of(x) == bits_of(y); }
static double add(double x, double y) { return x + y; }
static double subtract(double x, double y) { return x - y; }
static double multiply(double x, double y) { return x * y; }
static double divide(double x, double y) { return x / y; }
static double multiply_z(double x, double y) { return x != 0 ? x * y : 0; }
static double divide_z(double x, double y) { return x != 0 ? x / y : 0; }
static double smaller(double x, double y) { return y < x ? y : x; }
static double larger(double x, double y) { return x < y ? y : x; }
static double negate(double x, double unused) { return -x; }
static double absolute(double x, double unused) { return fabs(x); }
static double square_root(double x, double unused) { return sqrt(x); }
static double round_down(double x, double unused) { return floor(x); }
static double sine(double x, double unused) { return maths_sin(x); }
static double cosine(double x, double unused) { return maths_cos(x); }
static double exponential(double x, double unused) { return maths_exp(x); }
static double second(double unused, double y) { return y; }

static const OpInfo OPS[OP_COUNT] = {
    [OP_AND] = {"and", "mm", "m", FREE, OP_IS_LOGIC},
    [OP_OR] = {"or", "mm", "m", FREE, OP_IS_LOGIC},
    [OP_AND_NOT] = {"and_not", "mm", "m", FREE, OP_IS_LOGIC},

    [OP_LESS] = {"less", "nn", "m", FREE, 0, less},
    [OP_LESS_EQUAL] = {"less_equal", "nn", "m", FREE, 0, less_equal},
    [OP_EQUAL] = {"equal", "nn", "m", FREE, 0, equal},
    [OP_SAME_BITS] = {"same_bits", "ww", "m", FREE, 0, same_bits},

    [OP_CONSTANT] = {"constant", "", "n", FREE, OP_HAS_NUMBER},
    [OP_INPUT] = {"input", "", "n", FREE, 0, NULL, FIXED_INPUT, FIXED_PART},
    [OP_ROW] = {"row", "", "r", FREE, OP_PER_BLOCK},
    [OP_LOAD] = {"load", "", "n", FREE, OP_PER_BLOCK, NULL, FIXED_SPECIES, FIXED_COLUMN},
    [OP_STORE] = {"store", "w", "", EFFECT, OP_PER_BLOCK, NULL, FIXED_SPECIES, FIXED_COLUMN},
    [OP_SAFE_ROW] = {"safe_row", "rm", "r", PINNED, OP_GIVES_ROW},
    [OP_GATHER] = {"gather", "r", "n", PINNED, OP_READS_ROW, NULL, FIXED_SPECIES, FIXED_COLUMN},

    [OP_NEXT] = {"next", "", "mr", EFFECT, OP_GIVES_ROW | OP_MAY_OMIT_B, NULL, FIXED_LIST, FIXED_SPECIES},
    [OP_OFFSET] = {"offset", "rnnnn", "mnnnn", PINNED, OP_READS_ROW | OP_MAY_OMIT_B, NULL, FIXED_SPECIES, FIXED_LIST},

    [OP_SELECT] = {"select", "wwm", "w", FREE, OP_PASSES_ON},
    [OP_ADD] = {"add", "nn", "n", FREE, 0, add},
    [OP_SUBTRACT] = {"subtract", "nn", "n", FREE, 0, subtract},
    [OP_MULTIPLY] = {"multiply", "nn", "n", FREE, 0, multiply},
    [OP_DIVIDE] = {"divide", "nn", "n", FREE, 0, divide},
    [OP_MULTIPLY_Z] = {"multiply_z", "nn", "n", FREE, 0, multiply_z},
    [OP_DIVIDE_Z] = {"divide_z", "nn", "n", FREE, 0, divide_z},
    [OP_DOT2] = {"dot2", "nnnn", "n", FREE},
    [OP_DOT3] = {"dot3", "nnnnnn", "n", FREE},
    [OP_MIN] = {"min", "nn", "n", FREE, 0, smaller},
    [OP_MAX] = {"max", "nn", "n", FREE, 0, larger},
    [OP_NEGATE] = {"negate", "n", "n", FREE, 0, negate},
    [OP_ABS] = {"abs", "n", "n", FREE, 0, absolute},
    [OP_SQRT] = {"sqrt", "n", "n", FREE, 0, square_root},
    [OP_FLOOR] = {"floor", "n", "n", FREE, 0, round_down},
    [OP_SIN] = {"sin", "n", "n", FREE, 0, sine},
    [OP_COS] = {"cos", "n", "n", FREE, 0, cosine},
    [OP_EXP] = {"exp", "n", "n", FREE, 0, exponential},
    [OP_WRAP] = {"wrap", "n", "n", FREE, OP_HAS_NUMBER},
    [OP_FUNCTION] = {"function", "nn", "n", FREE},

    [OP_VARIABLE] = {"variable", "w", "w", ORDERED, OP_IS_VARIABLE | OP_PASSES_ON},
    [OP_UNSET_VARIABLE] = {"unset_variable", "", "w", ORDERED, OP_IS_VARIABLE | OP_PASSES_ON},
    [OP_MASK_VARIABLE] = {"mask_variable", "m", "m", ORDERED, OP_IS_VARIABLE},
    [OP_COPY] = {"copy", "w", "w", ORDERED, OP_PASSES_ON},
    [OP_ASSIGN] = {"assign", "ww", "", UPDATE, OP_PASSES_ON, second},
    [OP_ADD_TO] = {"add_to", "nn", "", UPDATE, 0, add},
    [OP_SUBTRACT_FROM] = {"subtract_from", "nn", "", UPDATE, 0, subtract},
    [OP_MASK_ADD_TO] = {"mask_add_to", "m", "", UPDATE},

    [OP_GIVE_UP] = {"give_up", "", "", GUARD},
    [OP_CHECK] = {"check", "n", "", GUARD, OP_HAS_NUMBER},
    [OP_ROUTINE] = {"routine", "", "", EFFECT},

    [OP_IF] = {"if", "", "", EFFECT},
    [OP_END_IF] = {"end", "", "", EFFECT},
    [OP_LOOP] = {"loop", "", "", EFFECT},
    [OP_REPEAT] = {"repeat", "m", "", EFFECT},
};

OpInfo op_info(Op op, const Routine *routine) {
    assert(op < OP_COUNT && OPS[op].name && (op == OP_ROUTINE) == (routine != NULL));
    if (!routine) return OPS[op];
    return (OpInfo){routine->name,  routine->in, routine->out, routine->purity,
                    routine->flags, NULL,        routine->a,   routine->b};
}
