/* The engine's elementary functions against the C library's long double ones. */
#include "base/maths_lanes.h"
#include "base/memory.h"
#include "base/random.h"
#include "unit.h"

#include <float.h>

enum { SAMPLES = 20000 };

static const double SPECIAL[] = {0.0, -0.0, 1,  -1,      0.5,      -0.5,      2,        -2,        3,
                                 -3,  2.5,  -8, DBL_MAX, -DBL_MAX, 0x1p-1074, INFINITY, -INFINITY, NAN};

static double between(Random *random, double low, double high) { return low + (high - low) * random_next(random); }

/* Every size between two powers of two is equally likely. */
static double sized(Random *random, int low, int high) { return exp2(between(random, low, high)); }

static double either_sign(Random *random, double x) { return random_next(random) < 0.5 ? -x : x; }

/* In units in the last place. Zeros, infinities and NaNs must match exactly. */
static double error_of(double actual, long double exact) {
    double rounded = (double)exact;
    if (isnan(rounded) || isnan(actual)) return isnan(rounded) && isnan(actual) ? 0 : INFINITY;
    if (exact == 0 || isinf(rounded)) return bits_of(actual) == bits_of(rounded) ? 0 : INFINITY;
    if (!signbit(actual) != !signbit(rounded)) return INFINITY;
    return (double)(fabsl(actual - exact) / ldexpl(1, MAX(ilogb(rounded), DBL_MIN_EXP - 1) - (DBL_MANT_DIG - 1)));
}

static void check(const char *name, double x, double y, double actual, long double exact, double most) {
    double error = error_of(actual, exact);
    if (!(error <= most)) fail_msg("%s(%.17g, %.17g) = %.17g, not %.17Lg: %g ulps", name, x, y, actual, exact, error);
}

#define CHECK(f, x, most) check(#f, x, 0, maths_##f(x), f##l(x), most)

TEST(sine_cosine_and_tangent) {
    Random random = {1, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double x = either_sign(&random, i % 2 ? between(&random, 0, 7) : sized(&random, -40, 20));
        CHECK(sin, x, 3);
        CHECK(cos, x, 3);
        CHECK(tan, x, 5);
    }
}

/* Here nearly all of the argument cancels. */
TEST(sine_and_cosine_beside_their_zeros) {
    for (int quarter = 1; quarter < 600000; quarter += 1 + quarter / 100) {
        double x = quarter * (PI / 2);
        CHECK(sin, x, 3);
        CHECK(cos, x, 3);
    }
}

TEST(a_huge_angle_stays_on_the_circle) {
    Random random = {2, 0};
    for (int i = 0; i < 1000; i++) {
        double x = either_sign(&random, sized(&random, 20, 1023)), sine = maths_sin(x), cosine = maths_cos(x);
        assert_true(fabs(sine * sine + cosine * cosine - 1) < 1e-15);
        assert_true(fabs(sine - sin(x)) < fabs(x) * 1e-16);
    }
}

TEST(inverse_trigonometry) {
    Random random = {3, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double size = i % 2 ? random_next(&random) : sized(&random, -50, 0);
        double ratio = either_sign(&random, i % 3 ? size : 1 - size);
        CHECK(asin, ratio, 4);
        CHECK(acos, ratio, 4);
        int spread = i % 2 ? 2 : 600;
        double y = either_sign(&random, sized(&random, -spread, spread));
        double x = either_sign(&random, sized(&random, -spread, spread));
        check("atan", y, x, maths_atan(y, x), atan2l(y, x), 3);
    }
}

TEST(exponential_and_logarithm) {
    Random random = {4, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double x = i % 2 ? between(&random, -760, 720) : either_sign(&random, sized(&random, -60, 2));
        CHECK(exp, x, 2);
        x = i % 2 ? sized(&random, -1074, 1023) : 1 + either_sign(&random, sized(&random, -52, -1));
        CHECK(log, x, 2);
    }
}

TEST(hyperbolic_functions) {
    Random random = {9, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double x = either_sign(&random, i % 2 ? between(&random, 0, i % 3 ? 3 : 712) : sized(&random, -600, 4));
        CHECK(sinh, x, 5);
        CHECK(cosh, x, 5);
        CHECK(tanh, x, 5);
    }
}

static void check_power(double x, double y) {
    long double exact = powl(x, y);
    double growth = exact == 0 || !isfinite(exact) ? 0 : (double)fabsl(logl(fabsl(exact)));
    check("pow", x, y, maths_pow(x, y), exact, 8 + 3 * growth);
}

TEST(powers_lose_accuracy_only_with_the_size_of_their_result) {
    Random random = {5, 0};
    for (int i = 0; i < SAMPLES; i++) {
        check_power(sized(&random, -20, 20), between(&random, -30, 30));
        check_power(either_sign(&random, sized(&random, -20, 20)), floor(between(&random, -60, 60)));
        check_power(1 + either_sign(&random, sized(&random, -30, -5)), floor(between(&random, -2000, 2000)));
    }
}

TEST(whole_powers_and_their_logarithms_are_exact) {
    for (int base = 2; base <= 17; base++) {
        int64_t power = 1;
        for (int times = 0; power < INT64_C(1) << 53; times++, power *= base) {
            assert_true(maths_pow(base, times) == (double)power);
            assert_true(maths_pow(-base, times) == (double)(times % 2 ? -power : power));
            assert_true(maths_log_base((double)power, base) == times);
        }
    }
    for (int twos = -1074; twos <= 1023; twos++) {
        check("pow", 2, twos, maths_pow(2, twos), ldexpl(1, twos), 0);
        check("log", ldexp(1, twos), 2, maths_log_base(ldexp(1, twos), 2), twos, 0);
    }
    assert_true(maths_log_base(0.001, 10) == -3);
    assert_true(maths_log_base(999.9999999999, 10) < 3);
}

TEST(roots_that_come_out_even_are_exact) {
    for (int n = 2; n <= 250; n++) {
        assert_true(maths_pow(n * n, 1.5) == n * n * n);
        assert_true(maths_pow(n * n * n, 1. / 3) == n);
        assert_true(maths_pow(n * n * n, 2. / 3) == n * n);
        assert_true(maths_pow(n * n / 16., 1.5) == n * n * n / 64.);
    }
}

TEST(special_values_follow_the_c_standard) {
    for (size_t i = 0; i < COUNT_OF(SPECIAL); i++) {
        double x = SPECIAL[i];
        if (fabs(x) != DBL_MAX) {
            CHECK(sin, x, 3);
            CHECK(cos, x, 3);
            CHECK(tan, x, 5);
        }
        CHECK(asin, x, 4);
        CHECK(acos, x, 4);
        CHECK(exp, x, 2);
        CHECK(log, x, 2);
        CHECK(sinh, x, 5);
        CHECK(cosh, x, 5);
        CHECK(tanh, x, 5);
        for (size_t j = 0; j < COUNT_OF(SPECIAL); j++) {
            check("atan", x, SPECIAL[j], maths_atan(x, SPECIAL[j]), atan2l(x, SPECIAL[j]), 3);
            check_power(x, SPECIAL[j]);
        }
    }
}

static void assert_same(double a, double b) { assert_true(bits_of(a) == bits_of(b) || (isnan(a) && isnan(b))); }

/* A huge or special value in one lane takes a slower path, which must leave the other lanes alone. */
TEST(every_lane_agrees_with_the_scalar_function) {
    Random random = {6, 0};
    for (int i = 0; i < SAMPLES; i++) {
        Doubles x = doubles_all(0);
        for (int lane = 0; lane < DOUBLES; lane++)
            x[lane] = random_next(&random) < 0.2 ? SPECIAL[random_bits(7, random.draws) % COUNT_OF(SPECIAL)]
                                                 : either_sign(&random, sized(&random, -10, 30));
        Doubles sine = doubles_sin(x), cosine = doubles_cos(x), exponential = doubles_exp(x);
        for (int lane = 0; lane < DOUBLES; lane++) {
            assert_same(sine[lane], maths_sin(x[lane]));
            assert_same(cosine[lane], maths_cos(x[lane]));
            assert_same(exponential[lane], maths_exp(x[lane]));
        }
    }
}

TEST(the_square_limit_is_the_last_square_within_a_length) {
    Random random = {8, 0};
    for (int i = 0; i < SAMPLES; i++) {
        double length = i < 100 ? i / 10. : sized(&random, -1074, 1023), limit = maths_square_limit(length);
        assert_true(sqrt(limit) <= length);
        assert_true(sqrt(nextafter(limit, INFINITY)) > length);
    }
    assert_true(maths_square_limit(-0.0) == 0);
    assert_true(maths_square_limit(-1e-300) == -1);
    assert_true(maths_square_limit(NAN) == -1);
    assert_true(maths_square_limit(INFINITY) == INFINITY);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sine_cosine_and_tangent),
        cmocka_unit_test(sine_and_cosine_beside_their_zeros),
        cmocka_unit_test(a_huge_angle_stays_on_the_circle),
        cmocka_unit_test(inverse_trigonometry),
        cmocka_unit_test(exponential_and_logarithm),
        cmocka_unit_test(powers_lose_accuracy_only_with_the_size_of_their_result),
        cmocka_unit_test(whole_powers_and_their_logarithms_are_exact),
        cmocka_unit_test(hyperbolic_functions),
        cmocka_unit_test(roots_that_come_out_even_are_exact),
        cmocka_unit_test(special_values_follow_the_c_standard),
        cmocka_unit_test(every_lane_agrees_with_the_scalar_function),
        cmocka_unit_test(the_square_limit_is_the_last_square_within_a_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
