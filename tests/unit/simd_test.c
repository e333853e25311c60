/* The helpers of simd.h against plain loops. The end-to-end tests compare the other widths with this one. */
#include "base/memory.h"
#include "base/random.h"
#include "base/simd.h"
#include "unit.h"

TEST(masks_and_bits_convert_both_ways) {
    for (unsigned bits = 0; bits < 1U << DOUBLES; bits++) {
        Longs mask = longs_of_bits(bits | 0xf00);
        for (int lane = 0; lane < DOUBLES; lane++) assert_true(mask[lane] == (bits >> lane & 1 ? -1 : 0));
        assert_int_equal(longs_bits(mask), bits);
    }
    for (int lane = 0; lane < FLOATS; lane++) assert_int_equal(ints_bits(ints_counting() == lane), 1U << lane);
}

TEST(the_table_of_lanes_lists_the_set_bits) {
    for (unsigned bits = 0; bits < 256; bits++) {
        uint32_t appended[WIDE_PADDING];
        const uint32_t *end = bits >> FLOATS ? NULL : append_lanes(appended, bits, 100);
        int found = 0;
        for (int lane = 0; lane < 8; lane++) {
            if (!(bits >> lane & 1)) continue;
            assert_int_equal(SIMD_LANES_OF_BITS[bits][found], lane);
            if (end) assert_int_equal(appended[found], 100 + lane);
            found++;
        }
        if (end) assert_int_equal(end - appended, found);
    }
}

TEST(signed_zeros_and_nans_pass_through_as_in_lua) {
    const double values[] = {0.0, -0.0, 1.5, -1.5, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        double a = values[i];
        assert_int_equal(bits_of(doubles_all(a)[DOUBLES - 1]), bits_of(a));
        assert_int_equal(bits_of(doubles_abs(doubles_all(a))[1]), bits_of(fabs(a)));
        assert_int_equal(bits_of(doubles_floor(doubles_all(a))[1]), bits_of(floor(a)));
        for (size_t j = 0; j < COUNT_OF(values); j++) {
            double b = values[j];
            assert_int_equal(bits_of(doubles_min(doubles_all(a), doubles_all(b))[1]), bits_of(b < a ? b : a));
            assert_int_equal(bits_of(doubles_max(doubles_all(a), doubles_all(b))[1]), bits_of(a < b ? b : a));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(masks_and_bits_convert_both_ways),
        cmocka_unit_test(the_table_of_lanes_lists_the_set_bits),
        cmocka_unit_test(signed_zeros_and_nans_pass_through_as_in_lua),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
