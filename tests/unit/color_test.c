#include "base/color.h"
#include "unit.h"

#include <math.h>
#include <string.h>

static Color parsed(const char *text) {
    Color color = 0;
    assert_true(color_parse(text, &color));
    return color;
}

TEST(hex_forms_agree_with_css) {
    assert_int_equal(parsed("#12abEF"), 0x12abefff);
    assert_int_equal(parsed("#1aF"), 0x11aaffff);
    assert_int_equal(parsed("#12abef80"), 0x12abef80);
    assert_int_equal(parsed("white"), parsed("#fff"));
    assert_int_equal(parsed("black"), parsed("#000"));
    assert_int_equal(parsed("gray"), parsed("grey"));
}

TEST(other_text_is_refused_and_changes_nothing) {
    const char *wrong[] = {"", "#", "#12", "#12345", "#1234567", "#123456789", "#12345g", "#-12345", "#0x1234", "redd"};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        Color color = 7;
        assert_false(color_parse(wrong[i], &color));
        assert_int_equal(color, 7);
    }
}

TEST(levels_are_clamped) {
    assert_int_equal(color_from_rgb(1, 0, 1), 0xff00ffff);
    assert_int_equal(color_from_rgb(-3, 1e300, NAN), 0x00ff00ff);
    assert_int_equal(color_from_rgb(INFINITY, -INFINITY, -0.0), 0xff0000ff);
}

TEST(every_byte_survives_the_trip_through_a_level) {
    for (unsigned byte = 0; byte < 256; byte++) assert_int_equal(color_from_rgb(0, byte / 255., 0), byte << 16 | 0xff);
}

TEST(the_series_has_seven_different_colours) {
    for (unsigned a = 0; a < 7; a++)
        for (unsigned b = 0; b < a; b++)
            assert_int_not_equal(parsed(color_series_name(a)), parsed(color_series_name(b)));
    assert_string_equal(color_series_name(7), color_series_name(0));
}

TEST(a_misspelt_name_finds_its_colour) {
    Suggestion suggestion = suggest_begin("oragne");
    color_offer_names(&suggestion);
    assert_non_null(strstr(suggest_text(&suggestion), "'orange'?"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hex_forms_agree_with_css),
        cmocka_unit_test(other_text_is_refused_and_changes_nothing),
        cmocka_unit_test(levels_are_clamped),
        cmocka_unit_test(every_byte_survives_the_trip_through_a_level),
        cmocka_unit_test(the_series_has_seven_different_colours),
        cmocka_unit_test(a_misspelt_name_finds_its_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
