#include "base/random.h"
#include "unit.h"

#include <math.h>

enum { BINS = 16, DRAWS = 64000 };

TEST(the_stream_is_that_of_splitmix64) {
    assert_int_equal(random_bits(1234567, 0), 6457827717110365317U);
    assert_int_equal(random_bits(1234567, 1), 3203168211198807973U);
    assert_int_equal(random_bits(1234567, 2), 9817491932198370423U);
}

TEST(drawing_in_turn_equals_drawing_by_number) {
    Random random = {42, 0};
    for (uint64_t draw = 0; draw < 100; draw++) assert_true(random_next(&random) == random_unit(42, draw));
}

/* Chi-squared over pairs of numbers. With 255 degrees of freedom, one sound generator in 10,000 falls outside. */
static void assert_independent(double (*number)(uint64_t n)) {
    int counts[BINS][BINS] = {{0}};
    for (uint64_t n = 0; n < DRAWS; n++) {
        double a = number(2 * n), b = number(2 * n + 1);
        assert_true(a >= 0 && a < 1 && b >= 0 && b < 1);
        counts[(int)(a * BINS)][(int)(b * BINS)]++;
    }
    double expected = (double)DRAWS / (BINS * BINS), sum = 0;
    for (int a = 0; a < BINS; a++)
        for (int b = 0; b < BINS; b++) sum += pow(counts[a][b] - expected, 2) / expected;
    assert_in_range((int)sum, 176, 353);
}

static double along_a_stream(uint64_t n) { return random_unit(1, n); }
static double across_agents(uint64_t n) { return random_unit(hash_combine(hash_combine(1, 5), n), 0); }
static double across_steps(uint64_t n) { return random_unit(hash_combine(hash_combine(1, n), 5), 0); }
static double across_seeds(uint64_t n) { return random_unit(hash_combine(hash_combine(n, 1), 5), 0); }

TEST(neighbouring_draws_agents_steps_and_seeds_are_independent) {
    assert_independent(along_a_stream);
    assert_independent(across_agents);
    assert_independent(across_steps);
    assert_independent(across_seeds);
}

TEST(one_changed_bit_changes_half_of_a_hash) {
    for (int bit = 0; bit < 64; bit++) {
        int by_key = 0, by_value = 0;
        for (uint64_t n = 0; n < 100; n++) {
            by_key += __builtin_popcountll(hash_combine(n, 9) ^ hash_combine(n ^ UINT64_C(1) << bit, 9));
            by_value += __builtin_popcountll(hash_combine(9, n) ^ hash_combine(9, n ^ UINT64_C(1) << bit));
        }
        assert_in_range(by_key, 2950, 3450);
        assert_in_range(by_value, 2950, 3450);
    }
}

TEST(a_hash_of_bytes_depends_on_order_and_length) {
    assert_int_not_equal(hash_bytes(0, "ab", 2), hash_bytes(0, "ba", 2));
    assert_int_not_equal(hash_bytes(0, "\0\0", 1), hash_bytes(0, "\0\0", 2));
    assert_int_equal(hash_bytes(hash_bytes(0, "a", 1), "b", 1), hash_bytes(0, "ab", 2));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_stream_is_that_of_splitmix64),
        cmocka_unit_test(drawing_in_turn_equals_drawing_by_number),
        cmocka_unit_test(neighbouring_draws_agents_steps_and_seeds_are_independent),
        cmocka_unit_test(one_changed_bit_changes_half_of_a_hash),
        cmocka_unit_test(a_hash_of_bytes_depends_on_order_and_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
