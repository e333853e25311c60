/* base/maths_lanes.h and base/random.h, step for step, so that the bits are the same. */
#include "base/maths_lanes.h"
#include "rules/lir/translator.h"

/* Added to a whole number below itself, it leaves that in the low bits. */
#define WHOLE_BITS 0x1p52

Reg expand_abs(Builder *b, Reg x) { return lir_with_bits(b, LIR_AND, x, INT64_MAX); }

Reg expand_wrap(Builder *b, Reg x, double size) {
    Reg zero = lir_number(b, 0), result = lir_variable(b, LIR_LANES), from_zero = lir_op(b, LIR_LESS_EQUAL, zero, x);
    Reg inside = lir_op(b, LIR_AND, from_zero, lir_with(b, LIR_LESS, x, size));
    lir_set(b, result, LIR_ADD, x, zero, NO_REG);
    lir_if_seldom(b, lir_any(b, lir_op(b, LIR_AND_NOT, b->all, inside)));
    Reg turns = lir_op(b, LIR_FLOOR, lir_with(b, LIR_DIVIDE, x, size), NO_REG);
    Reg moved = lir_op(b, LIR_SUBTRACT, x, lir_with(b, LIR_MULTIPLY, turns, size));
    Reg positive = lir_op(b, LIR_LESS, zero, moved);
    moved = lir_under(b, LIR_KEEP, moved, NO_REG, lir_op(b, LIR_AND, positive, lir_with(b, LIR_LESS, moved, size)));
    lir_set(b, result, LIR_SELECT, result, moved, inside);
    lir_end_if(b);
    return lir_freeze(b, result);
}

static Reg series(Builder *b, Reg x, const double *terms, int count) {
    Reg sum = lir_number(b, terms[count - 1]);
    for (int i = count - 2; i >= 0; i--) sum = lir_with(b, LIR_ADD, lir_op(b, LIR_MULTIPLY, x, sum), terms[i]);
    return sum;
}

static Reg less_times(Builder *b, Reg x, Reg times, double part) {
    return lir_op(b, LIR_SUBTRACT, x, lir_with(b, LIR_MULTIPLY, times, part));
}

/* x + x^2 * sum, or with a cube. */
static Reg plus_product(Builder *b, Reg x, Reg by, Reg sum) {
    return lir_op(b, LIR_ADD, x, lir_op(b, LIR_MULTIPLY, lir_op(b, LIR_MULTIPLY, x, by), sum));
}

static Reg rounded_product(Builder *b, Reg x, double factor) {
    return lir_with(b, LIR_SUBTRACT, lir_with(b, LIR_ADD, lir_with(b, LIR_MULTIPLY, x, factor), ROUNDER), ROUNDER);
}

static Reg power_of_two(Builder *b, Reg whole) {
    return lir_shift(b, LIR_SHIFT_LEFT, lir_with_bits(b, LIR_INT_ADD, lir_with(b, LIR_ADD, whole, ROUNDER), 1023), 52);
}

static Reg compute_exp(Builder *b, Reg x) {
    x = lir_with(b, LIR_MIN, lir_with(b, LIR_MAX, x, EXP_LEAST), EXP_GREATEST);
    Reg twos = rounded_product(b, x, LOG2_E);
    Reg rest = less_times(b, less_times(b, x, twos, LN2_HIGH), twos, LN2_LOW);
    Reg value = lir_with(b, LIR_ADD, plus_product(b, rest, rest, series(b, rest, EXP_TERMS, COUNT_OF(EXP_TERMS))), 1);
    Reg half = rounded_product(b, twos, 0.5);
    value = lir_op(b, LIR_MULTIPLY, value, power_of_two(b, half));
    return lir_op(b, LIR_MULTIPLY, value, power_of_two(b, lir_op(b, LIR_SUBTRACT, twos, half)));
}

/* The series is one long chain of steps, with no other lanes to share the wait. Models on lattices ask for the same few
 * values again and again, and for others the look costs little. */
static Reg cached_exp(Builder *b, Reg x) {
    Reg key = lir_with_bits(b, LIR_XOR, lir_op(b, LIR_LANE_BITS, x, NO_REG), UINT64_MAX);
    Reg hash = lir_op(b, LIR_XOR, key, lir_shift(b, LIR_SHIFT_RIGHT, key, 32));
    Reg index = lir_shift(b, LIR_SHIFT_RIGHT, lir_with_bits(b, LIR_INT_MULTIPLY, hash, MIX_STEP), 64 - LIR_CACHE_BITS);
    Reg entry = lir_op(b, LIR_INT_ADD, lir_with_bits(b, LIR_INT_MULTIPLY, index, sizeof(CachedResult)), LIR_FRAME);
    Address argument = FIELD_AT(entry, LirFrame, exps[0].argument), result = FIELD_AT(entry, LirFrame, exps[0].result);
    lir_if(b, (Test){LIR_INT_EQUAL, key, lir_load(b, LIR_LOAD, argument, sizeof(uint64_t)), true});
    lir_store(b, argument, key, sizeof(uint64_t));
    lir_store(b, result, lir_with_bits(b, LIR_XOR, compute_exp(b, x), UINT64_MAX), 0);
    lir_end_if(b);
    return lir_with_bits(b, LIR_XOR, lir_load(b, LIR_LOAD_LANES, result, 0), UINT64_MAX);
}

Reg expand_exp(Builder *b, Reg x) { return b->lir->width == 1 ? cached_exp(b, x) : compute_exp(b, x); }

static bool run_function(Worker *worker, const Operands *operands, Mask lanes) {
    const NamedFunction *function = operands->context;
    EACH_LANE (lane, lanes) OUT(0)[lane] = function->run(IN(0)[lane], IN(1)[lane]);
    return true;
}

void call_function(Translator *t, const IrInstruction *instruction, const NamedFunction *function, Reg lanes) {
    call_routine(t, instruction, &(Routine){.run = run_function, .context = function}, lanes);
}

static double far_sine(double x, double unused) { return maths_sin(x); }
static double far_cosine(double x, double unused) { return maths_cos(x); }

Reg expand_sine(Translator *t, const IrInstruction *instruction, Reg when) {
    static const NamedFunction FAR[] = {{"sin", far_sine}, {"cos", far_cosine}};
    Builder *b = &t->builder;
    bool quarter_turn = instruction->op == OP_COS;
    Reg x = lanes_of(t, instruction->in[0]);
    Reg rounded = lir_with(b, LIR_ADD, lir_with(b, LIR_MULTIPLY, x, 2 / PI), ROUNDER);
    Reg quarters = lir_with(b, LIR_SUBTRACT, rounded, ROUNDER), rest = x;
    for (size_t i = 0; i < COUNT_OF(HALF_PI_PARTS); i++) rest = less_times(b, rest, quarters, HALF_PI_PARTS[i]);
    Reg square = lir_op(b, LIR_MULTIPLY, rest, rest);
    Reg sine = plus_product(b, rest, square, series(b, square, SINE_TERMS, COUNT_OF(SINE_TERMS)));
    sine = lir_op(b, LIR_OR, sine, lir_with(b, LIR_AND, rest, -0.0));
    Reg cosine = series(b, square, COSINE_TERMS, COUNT_OF(COSINE_TERMS));
    cosine = lir_with(b, LIR_ADD, lir_op(b, LIR_MULTIPLY, square, cosine), 1);
    Reg quadrant = quarter_turn ? lir_with_bits(b, LIR_INT_ADD, rounded, 1) : rounded;
    Reg even = lir_with_bits(b, LIR_INT_EQUAL, lir_with_bits(b, LIR_AND, quadrant, 1), 0);
    Reg sign = lir_shift(b, LIR_SHIFT_LEFT, lir_with_bits(b, LIR_AND, quadrant, 2), 62);
    Reg result = lir_variable(b, LIR_LANES);
    lir_set(b, result, LIR_XOR, lir_under(b, LIR_SELECT, sine, cosine, even), sign, NO_REG);

    Reg size = expand_abs(b, x), far = lir_op(b, LIR_AND, lir_op(b, LIR_LESS, lir_number(b, FAR_ANGLE), size), when);
    lir_if_seldom(b, lir_any(b, far));
    call_function(t, instruction, &FAR[quarter_turn], when);
    lir_move(b, result, call_result(t, 0, LIR_LANES));
    lir_end_if(b);
    return lir_freeze(b, result);
}

Reg whole_to_row(Translator *t, Reg number) {
    Builder *b = &t->builder;
    if (t->options.width == 1) return lir_op(b, LIR_TO_INTEGER, number, NO_REG);
    return lir_with(b, LIR_XOR, lir_with(b, LIR_ADD, number, WHOLE_BITS), WHOLE_BITS);
}

Reg row_to_number(Translator *t, Reg row) {
    Builder *b = &t->builder;
    if (t->options.width == 1) return lir_op(b, LIR_TO_NUMBER, row, NO_REG);
    return lir_with(b, LIR_SUBTRACT, lir_with(b, LIR_OR, row, WHOLE_BITS), WHOLE_BITS);
}

static Reg mix(Builder *b, Reg bits) {
    bits = lir_with_bits(b, LIR_INT_MULTIPLY, lir_op(b, LIR_XOR, bits, lir_shift(b, LIR_SHIFT_RIGHT, bits, 30)),
                         MIX_FIRST);
    bits = lir_with_bits(b, LIR_INT_MULTIPLY, lir_op(b, LIR_XOR, bits, lir_shift(b, LIR_SHIFT_RIGHT, bits, 27)),
                         MIX_SECOND);
    return lir_op(b, LIR_XOR, bits, lir_shift(b, LIR_SHIFT_RIGHT, bits, 31));
}

Reg expand_random_key(Translator *t, Reg id) {
    Builder *b = &t->builder;
    Reg key = lir_load_once(b, LIR_LOAD, FIELD_AT(t->batch, Batch, random_key), sizeof(uint64_t));
    Reg first = mix(b, lir_with_bits(b, LIR_INT_ADD, key, MIX_STEP)), whole = whole_to_row(t, id);
    if (t->options.width > 1) {
        first = lir_op(b, LIR_SPLAT, first, NO_REG);
        Reg large = lir_with_bits(b, LIR_INT_SUBTRACT, id, bits_of(WHOLE_BITS) - (uint64_t)WHOLE_BITS);
        whole = lir_under(b, LIR_SELECT, whole, large, lir_with(b, LIR_LESS, id, WHOLE_BITS));
    }
    return mix(b, lir_op(b, LIR_XOR, whole, first));
}

Reg expand_random(Translator *t, Reg key, Reg draw) {
    Builder *b = &t->builder;
    Reg step = lir_with_bits(b, LIR_INT_MULTIPLY, lir_with_bits(b, LIR_INT_ADD, whole_to_row(t, draw), 1), MIX_STEP);
    Reg bits = mix(b, lir_op(b, LIR_INT_ADD, key, step));
    if (t->options.width == 1)
        return lir_with(b, LIR_MULTIPLY, row_to_number(t, lir_shift(b, LIR_SHIFT_RIGHT, bits, 11)), 0x1p-53);
    /* The top 52 bits become the fraction of a number in [1, 2), and the next is added by itself. */
    Reg high = lir_with(b, LIR_SUBTRACT, lir_with(b, LIR_OR, lir_shift(b, LIR_SHIFT_RIGHT, bits, 12), 1), 1);
    Reg odd = lir_with_bits(b, LIR_INT_EQUAL, lir_with_bits(b, LIR_AND, bits, 1 << 11), 1 << 11);
    return lir_under(b, LIR_ADD_WHERE, high, lir_number(b, 0x1p-53), odd);
}
