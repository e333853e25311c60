/* The rule for typed numbers, against a table of what people mean. */
#include "base/memory.h"
#include "base/typed.h"
#include "unit.h"

#include <string.h>

static void a_number_means_what_was_typed(void **state) {
    static const struct {
        const char *text;
        double value;
    } CASES[] = {{"0.5", 0.5},         {"0,5", 0.5},        {" 5e-1 ", 0.5},     {"60%", 0.6},
                 {"7 %", 0.07},        {"0,125", 0.125},    {"1.125", 1.125},    {"1234,567", 1234.567},
                 {"1 000", 1000},      {"1'000", 1000},     {"1,000,000", 1e6},  {"1.000.000", 1e6},
                 {"1,234.5", 1234.5},  {"1.234,5", 1234.5}, {"1 234,5", 1234.5}, {"\u22123", -3},
                 {"1\u202f000", 1000}, {"1.250e3", 1250},   {"0x10", 16},        {"+.5", 0.5}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        TypedNumber number;
        if (typed_number(CASES[i].text, &number) != STATUS_OK || number.value != CASES[i].value || *number.doubt)
            fail_msg("'%s' gave %g %s", CASES[i].text, number.value, number.doubt);
    }
}

static void anything_else_is_refused(void **state) {
    static const char *const TEXTS[] = {"",        " ",     "%",   "nan",     "1 2", "1,2,3",
                                        "1,000,5", "1.2.3", "--1", "5 birds", "1e"};
    TypedNumber number;
    for (size_t i = 0; i < COUNT_OF(TEXTS); i++)
        if (typed_number(TEXTS[i], &number) == STATUS_OK) fail_msg("'%s' gave %g", TEXTS[i], number.value);
}

static void both_readings_are_named(void **state) {
    TypedNumber number;
    assert_int_equal(typed_number("-1,500", &number), STATUS_USAGE);
    assert_non_null(strstr(number.doubt, "-1500 or -1.5"));
    assert_int_equal(typed_number("10.000", &number), STATUS_OK);
    assert_true(number.is_whole && number.whole == 10);
    assert_non_null(strstr(number.doubt, "10000"));
}

static void whole_numbers_are_exact(void **state) {
    TypedNumber number;
    assert_int_equal(typed_number("9 223 372 036 854 775 807", &number), STATUS_OK);
    assert_true(number.is_whole && number.whole == INT64_MAX);
    assert_int_equal(typed_number("9223372036854775808", &number), STATUS_OK);
    assert_false(number.is_whole);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_number_means_what_was_typed),
        cmocka_unit_test(anything_else_is_refused),
        cmocka_unit_test(both_readings_are_named),
        cmocka_unit_test(whole_numbers_are_exact),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
