/* The functions of maths.h that have a vector form. The scalar ones are a lane of these, so the two cannot disagree.
 * Each reduces its argument exactly and sums a Taylor series. rules/lir/expand_maths.c repeats their steps. */
#pragma once
#include "base/maths.h"
#include "base/simd.h"

/* Adding this rounds to a whole number and leaves it in the low bits. */
#define ROUNDER 0x1.8p52
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

#define LOG2_E 0x1.71547652b82fep0
#define EXP_LEAST (-750)
#define EXP_GREATEST 710
#define FAR_ANGLE 0x1p20

/* The first two multiply exactly. */
static const double HALF_PI_PARTS[] = {0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};
static const double SINE_TERMS[] = {-1. / 6,        1. / 120,        -1. / 5040,          1. / 362880,
                                    -1. / 39916800, 1. / 6227020800, -1. / 1307674368000, 1. / 355687428096000};
static const double COSINE_TERMS[] = {-1. / 2,       1. / 24,        -1. / 720,         1. / 40320,
                                      -1. / 3628800, 1. / 479001600, -1. / 87178291200, 1. / 20922789888000};
static const double EXP_TERMS[] = {1. / 2,       1. / 6,        1. / 24,        1. / 120,
                                   1. / 720,     1. / 5040,     1. / 40320,     1. / 362880,
                                   1. / 3628800, 1. / 39916800, 1. / 479001600, 1. / 6227020800};

INLINE Doubles doubles_series(Doubles x, const double *terms, int count) {
    Doubles sum = doubles_all(terms[count - 1]);
    UNROLLED_FOR (int i = count - 2; i >= 0; i--) sum = sum * x + terms[i];
    return sum;
}

/* sin(x + quarter_turns * pi / 2) */
INLINE Doubles doubles_sine_after(Doubles x, int quarter_turns) {
    if (longs_bits(doubles_abs(x) > FAR_ANGLE))
        for (int i = 0; i < DOUBLES; i++)
            if (fabs(x[i]) > FAR_ANGLE) x[i] = fmod(x[i], 2 * PI);
    Doubles rounded = x * (2 / PI) + ROUNDER, quarters = rounded - ROUNDER;
    Doubles rest = x - quarters * HALF_PI_PARTS[0] - quarters * HALF_PI_PARTS[1] - quarters * HALF_PI_PARTS[2];
    Doubles square = rest * rest;
    Doubles sine = rest + rest * square * doubles_series(square, SINE_TERMS, 8);
    sine = (Doubles)((Longs)sine | ((Longs)rest & INT64_MIN)); /* the sum turns -0 into +0 */
    Doubles cosine = 1 + square * doubles_series(square, COSINE_TERMS, 8);
    Words quadrant = (Words)rounded + (uint64_t)quarter_turns;
    Doubles value = doubles_select(-(Longs)(quadrant & 1), cosine, sine);
    return (Doubles)((Words)value ^ (quadrant & 2) << 62);
}

INLINE Doubles doubles_sin(Doubles x) { return doubles_sine_after(x, 0); }
INLINE Doubles doubles_cos(Doubles x) { return doubles_sine_after(x, 1); }

INLINE Doubles doubles_power_of_two(Doubles whole) { return (Doubles)(((Words)(whole + ROUNDER) + 1023) << 52); }

INLINE Doubles doubles_exp(Doubles x) {
    x = doubles_min(doubles_max(x, doubles_all(EXP_LEAST)), doubles_all(EXP_GREATEST));
    Doubles twos = x * LOG2_E + ROUNDER - ROUNDER;
    Doubles rest = x - twos * LN2_HIGH - twos * LN2_LOW;
    Doubles value = 1 + (rest + rest * rest * doubles_series(rest, EXP_TERMS, 12));
    /* In two halves, so that overflow and underflow happen only in the last product. */
    Doubles half = twos * 0.5 + ROUNDER - ROUNDER;
    return value * doubles_power_of_two(half) * doubles_power_of_two(twos - half);
}
