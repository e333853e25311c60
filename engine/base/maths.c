#include "base/maths.h"

#include "base/maths_lanes.h"
#include "base/random.h"

#include <float.h>

double maths_sin(double x) { return doubles_sin(doubles_all(x))[0]; }
double maths_cos(double x) { return doubles_cos(doubles_all(x))[0]; }
double maths_exp(double x) { return doubles_exp(doubles_all(x))[0]; }
double maths_tan(double x) { return maths_sin(x) / maths_cos(x); }
double maths_asin(double x) { return maths_atan(x, sqrt((1 - x) * (1 + x))); }
double maths_acos(double x) { return maths_atan(sqrt((1 - x) * (1 + x)), x); }

/* For a slope from 0 to 1: the angle of the nearest eighth, plus a short series for the rest. */
static double atan_of_slope(double slope) {
    static const double EIGHTHS[] = {0,
                                     0.12435499454676144,
                                     0.24497866312686414,
                                     0.35877067027057225,
                                     0.4636476090008061,
                                     0.5585993153435624,
                                     0.6435011087932844,
                                     0.7188299996216245,
                                     PI / 4};
    static const double TERMS[] = {-1. / 3, 1. / 5, -1. / 7, 1. / 9, -1. / 11, 1. / 13, -1. / 15};
    int eighth = ((int)(slope * 16) + 1) / 2;
    double anchor = eighth / 8., rest = (slope - anchor) / (1 + slope * anchor), square = rest * rest;
    return EIGHTHS[eighth] + (rest + rest * square * doubles_series(doubles_all(square), TERMS, 7)[0]);
}

double maths_atan(double y, double x) {
    if (isnan(x) || isnan(y)) return NAN;
    double rise = fabs(y), run = fabs(x), angle;
    if (rise == run)
        angle = rise == 0 ? 0 : PI / 4;
    else
        angle = rise < run ? atan_of_slope(rise / run) : PI / 2 - atan_of_slope(run / rise);
    return copysign(signbit(x) ? PI - angle : angle, y);
}

/* Splits a positive x into 2^twos times a number near 1, and returns that number's logarithm. */
static double log_of_mantissa(double x, int *twos) {
    static const double TERMS[] = {2. / 3,  2. / 5,  2. / 7,  2. / 9,  2. / 11, 2. / 13,
                                   2. / 15, 2. / 17, 2. / 19, 2. / 21, 2. / 23};
    double mantissa = frexp(x, twos);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        --*twos;
    }
    double excess = mantissa - 1, ratio = excess / (2 + excess), square = ratio * ratio;
    return excess - ratio * (excess - square * doubles_series(doubles_all(square), TERMS, 11)[0]);
}

double maths_log(double x) {
    if (x == 0) return -INFINITY;
    if (!(x > 0)) return NAN;
    if (isinf(x)) return x;
    int twos;
    double rest = log_of_mantissa(x, &twos);
    return twos * LN2_HIGH + (rest + twos * LN2_LOW);
}

double maths_log_base(double x, double base) {
    double ratio = maths_log(x) / maths_log(base), whole = floor(ratio + 0.5);
    return fabs(ratio - whole) < 1e-12 && maths_pow(base, whole) == x ? whole : ratio;
}

/* exp(x) / 2, which is finite a little further than exp(x) is. */
static double half_exp(double x) {
    if (x < 709) return maths_exp(x) / 2;
    double root = maths_exp(x / 2);
    return root / 2 * root;
}

double maths_cosh(double x) {
    double half = half_exp(fabs(x));
    return half + 0.25 / half;
}

/* Near 0 the two exponentials would cancel, so there it is a series. */
double maths_sinh(double x) {
    static const double TERMS[] = {1. / 6,        1. / 120,        1. / 5040,          1. / 362880,
                                   1. / 39916800, 1. / 6227020800, 1. / 1307674368000, 1. / 355687428096000};
    if (fabs(x) < 1) return x + x * (x * x) * doubles_series(doubles_all(x * x), TERMS, 8)[0];
    double half = half_exp(fabs(x));
    return copysign(half - 0.25 / half, x);
}

double maths_tanh(double x) {
    if (fabs(x) < 1) return maths_sinh(x) / maths_cosh(x);
    return copysign(1 - 2 / (maths_exp(2 * fabs(x)) + 1), x);
}

/* A number of at most 24 binary digits that lies within the result's error is taken for it, so 4 ^ 1.5 is 8. */
static double exp_preferring_short(double logarithm) {
    const uint64_t last_digit = (uint64_t)1 << (DBL_MANT_DIG - 24);
    double result = maths_exp(logarithm), rounded = double_of((bits_of(result) + last_digit / 2) & -last_digit);
    return isnormal(result) && fabs(rounded - result) <= result * 0x1p-51 * fabs(logarithm) ? rounded : result;
}

static double whole_power(double x, unsigned times) {
    double product = 1;
    for (; times; times /= 2, x *= x)
        if (times % 2) product *= x;
    return product;
}

double maths_pow(double x, double y) {
    if (y == 0 || x == 1 || (x == -1 && isinf(y))) return 1;
    bool whole = y == floor(y);
    /* Multiplying is exact where it can be, but its error grows with y, which near 1 outruns the logarithm's. */
    if (whole && fabs(y) <= (fabs(fabs(x) - 1) < 0.3 ? 8 : 2048)) {
        double product = whole_power(x, (unsigned)fabs(y));
        if (y > 0) return product;
        return isnormal(product) ? 1 / product : whole_power(1 / x, (unsigned)-y);
    }
    if (y == 0.5 && x > 0) return sqrt(x);
    if (x < 0 && !whole && isfinite(x)) return NAN;
    double size = exp_preferring_short(y * maths_log(fabs(x)));
    return signbit(x) && fabs(fmod(y, 2)) == 1 ? -size : size;
}

double maths_square_limit(double length) {
    if (!(length >= 0)) return -1;
    if (isinf(length)) return length;
    double square = fmin(length * length, DBL_MAX);
    while (sqrt(square) > length) square = double_of(bits_of(square) - 1);
    while (sqrt(double_of(bits_of(square) + 1)) <= length) square = double_of(bits_of(square) + 1);
    return square;
}

double maths_exact_at_quarters(double value, double angle) {
    return fabs(value) < fmin(fabs(angle), 0x1p20) * 0x1p-50 ? 0 : value;
}
