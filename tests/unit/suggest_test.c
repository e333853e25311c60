#include "base/suggest.h"
#include "unit.h"

#include <stdio.h>
#include <string.h>

static const char *const NAMES[] = {"energy", "pos", "vel", "speed", "heading", "x", NULL};

static void assert_answer(const char *wrong, const char *const *valid, const char *expected) {
    Suggestion suggestion = suggest_begin(wrong);
    suggest_offer_all(&suggestion, valid);
    assert_string_equal(suggest_text(&suggestion), expected);
}

TEST(each_kind_of_slip_finds_the_name) {
    const char *slips[] = {"enrgy", "energyy", "emergy", "enegry", "ENERGY", "Enrgy", "ener"};
    for (size_t i = 0; i < sizeof slips / sizeof *slips; i++) assert_answer(slips[i], NAMES, " Did you mean 'energy'?");
}

TEST(a_name_spelt_out_finds_its_short_form) {
    assert_answer("velocity", NAMES, " Did you mean 'vel'?");
    assert_answer("position", NAMES, " Did you mean 'pos'?");
}

TEST(a_far_name_gets_the_choices) {
    const char *far[] = {"banana", "q", ""};
    for (size_t i = 0; i < sizeof far / sizeof *far; i++)
        assert_answer(far[i], NAMES, " Choose from: energy, pos, vel, speed, heading, x.");
}

TEST(no_choices_give_no_text) { assert_answer("energy", (const char *[]){NULL}, ""); }

TEST(a_tie_does_not_depend_on_the_order_of_offers) {
    assert_answer("cat", (const char *[]){"bat", "rat", NULL}, " Did you mean 'bat'?");
    assert_answer("cat", (const char *[]){"rat", "bat", NULL}, " Did you mean 'bat'?");
}

TEST(a_long_list_is_cut_between_names) {
    Suggestion suggestion = suggest_begin("?");
    for (int i = 0; i < 500; i++) {
        char name[32];
        snprintf(name, sizeof name, "name_%d_end", i);
        suggest_offer(&suggestion, name);
    }
    assert_non_null(strstr(suggest_text(&suggestion), "_end and more."));
}

TEST(a_name_too_long_to_repeat_is_never_suggested_in_part) {
    char wrong[200] = {0}, valid[200] = {0};
    memset(wrong, 'a', 150);
    memset(valid, 'a', 149);
    Suggestion suggestion = suggest_begin(wrong);
    suggest_offer(&suggestion, valid);
    assert_non_null(strstr(suggest_text(&suggestion), valid));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kind_of_slip_finds_the_name),
        cmocka_unit_test(a_name_spelt_out_finds_its_short_form),
        cmocka_unit_test(a_far_name_gets_the_choices),
        cmocka_unit_test(no_choices_give_no_text),
        cmocka_unit_test(a_tie_does_not_depend_on_the_order_of_offers),
        cmocka_unit_test(a_long_list_is_cut_between_names),
        cmocka_unit_test(a_name_too_long_to_repeat_is_never_suggested_in_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
