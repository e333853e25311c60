#include "unit.h"

#include "base/status.h"

#include <string.h>

TEST(arguments_fill_names_and_the_rest_follow_as_sentences) {
    status_set_coded(
        MESSAGE("run/nil", "{name} 100%s", as_phrase("hint/did-you-mean", "x"), (MessageArgument){AS_NOTHING}));
    assert_string_equal(status_message(),
                        "'{name} 100%s' is nil here. Give it a value, or check first: if {name} 100%s "
                        "then ... end Did you mean 'x'?");
}

TEST(a_diagnostic_keeps_its_fields_whatever_its_words_look_like) {
    assert_int_equal(FAIL_AT(STATUS_LIMIT, "a:1: b.lua", 7, "limit/agents", 1e6), STATUS_LIMIT);
    status_append(as_phrase("hint/raise-limit", "--max-agents"));
    Diagnostic sent;
    assert_true(diagnostic_unpack(status_diagnostic(), sizeof sent, &sent));
    assert_true(diagnostic_is(&sent, "limit/agents"));
    assert_string_equal(sent.place.file, "a:1: b.lua");
    assert_int_equal(sent.place.line, 7);
    assert_string_equal(message_argument(&sent.message, "limit"), "1000000");
    assert_null(message_argument(&sent.message, "flag"));
    status_place("outer.lua", 2);
    assert_string_equal(status_message(), "outer.lua:2: a:1: b.lua:7: there would be more agents than the limit of "
                                          "1000000. Do they multiply without end? --max-agents raises the limit.");
}

TEST(what_is_too_long_is_cut_off) {
    char name[3 * MESSAGE_SIZE] = {0};
    memset(name, 'x', sizeof name - 1);
    status_set_coded(MESSAGE("api/no-option", name, name, as_phrase("hint/choices", name)));
    status_place(name, 1);
    assert_int_equal(strlen(status_message()), MESSAGE_SIZE - 1);
}

TEST(damaged_bytes_are_refused_or_read_within_bounds) {
    Diagnostic sound, read;
    diagnostic_set_note(&sound, "f.lua", 3, MESSAGE("run/not-text", as_phrase("value/named", "n"), 2.5, "more"));
    assert_false(diagnostic_unpack(&sound, sizeof sound - 1, &read));
    int refused = 0;
    for (size_t at = offsetof(Diagnostic, message); at < offsetof(Diagnostic, message) + 4 + sound.message.size; at++)
        for (size_t i = 0; i < sizeof "()t\xff"; i++) {
            Diagnostic damaged = sound;
            ((char *)&damaged)[at] = "()t\xff"[i];
            if (diagnostic_unpack(&damaged, sizeof damaged, &read))
                assert_memory_equal(diagnostic_words(&read, (char[MESSAGE_SIZE]){0}), "f.lua:3: note: ", 15);
            else
                refused++;
        }
    assert_true(refused > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_fill_names_and_the_rest_follow_as_sentences),
        cmocka_unit_test(a_diagnostic_keeps_its_fields_whatever_its_words_look_like),
        cmocka_unit_test(what_is_too_long_is_cut_off),
        cmocka_unit_test(damaged_bytes_are_refused_or_read_within_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
