/* Turns, phases and absent agents in a watched run: through reloads, rewinds, the inspector and the picture. */
#include "client.h"

static void reload(Client *client, const char *text) {
    apply(client, (Command){COMMAND_RELOAD, .name = "scene.lua", .text = text});
    assert_no_fault(client);
}

#define LOGGING                                                                                                        \
    "function scene.setup() A:spawn {} A:spawn {} end\n"                                                               \
    "function A:step() log = log .. 'a' end\nfunction b:step() log = log .. 'b' end\n"

static void assert_log(Client *client, const char *expected) {
    ask(client, "log = ''");
    step(client, 1);
    assert_string_equal(ask(client, "log") + 1, expected);
}

TEST(a_reload_changes_the_order_and_who_goes_first) {
    Client client;
    open_scene(&client, "world { size = vec(1, 1) }\nlocal b = field 'b' {}\nlocal A = species 'a' {}\n" LOGGING);
    assert_log(&client, "aab");
    reload(&client,
           "world { size = vec(1, 1) }\nlocal b = field 'b' {}\nlocal A = species 'a' { order = 'id' }\n" LOGGING);
    assert_log(&client, "baa");
    reload(&client, "world { size = vec(1, 1) }\nlocal A = species 'a' { order = 'id' }\n"
                    "local b = field 'b' { order = 'random' }\n" LOGGING);
    assert_log(&client, "aab");
    reload(&client, "world { size = vec(1, 1) }\nlocal b = field 'b' { order = 'random' }\n"
                    "local A = species 'a' { order = 'id' }\n" LOGGING);
    assert_log(&client, "baa");
    reload(&client,
           "world { size = vec(1, 1) }\nlocal b = field 'b' { order = 'id' }\nlocal A = species 'a' {}\n" LOGGING);
    assert_log(&client, "aab");
    close_scene(&client);
}

#define APPLYING(gain)                                                                                                 \
    "Dot, land = species 'dot' { vars = { n = 0 } }, field 'land' {}\nfunction scene.setup() Dot:spawn {} end\n"       \
    "function land:step() return " #gain " end\n"                                                                      \
    "function scene.update() Dot:apply(function(self) self.n = self.n + " #gain " end) end"

TEST(a_reload_reaches_applied_rules_and_cells_that_rest) {
    Client client;
    open_scene(&client, APPLYING(1));
    step(&client, 4);
    reload(&client, APPLYING(10));
    step(&client, 2);
    assert_string_equal(ask(&client, "Dot:sum 'n', land:min()"), "r24.0  10.0");
    assert_string_equal(reported(&client, "#report.rules == 2 and report.rules[2].compiled"), "true");
    close_scene(&client);
}

#define ROW_OF_DOTS(options)                                                                                           \
    "world { size = vec(10, 10) }\nlocal Dot = species 'dot' { order = 'random', vars = { term = 0 }, " options " }\n" \
    "function scene.setup() for x = 0, 4 do Dot:spawn { pos = vec(x, 5), term = x % 2 } end end\n"                     \
    "function Dot:step() for _ in self:neighbors(9) do end end"

TEST(the_inspector_shows_what_a_turn_senses_and_a_reload_can_send_agents_away) {
    Client client;
    open_scene(&client, ROW_OF_DOTS(""));
    tell(&client, "{ kind = 'inspect', id = 1 }");
    step(&client, 1);
    assert_string_equal(reported(&client, "report.inspected.senses[1]"), "4 neighbours within 9");
    reload(&client, ROW_OF_DOTS("away_while = 'term'"));
    step(&client, 1);
    assert_string_equal(reported(&client, "report.inspected.senses[1]"), "2 neighbours within 9");
    assert_int_equal(frame_count(look(&client), SECTION_AGENTS), 3);
    tell(&client, "{ kind = 'edit', name = 'term', value = '4' }");
    assert_int_equal(frame_count(look(&client), SECTION_AGENTS), 2);
    close_scene(&client);
}

static const char EVERYTHING[] =
    "world { size = vec(200, 20), wrap = true }\n"
    "local fire, mud = field 'fire' {}, field 'mud' { order = 'random', cell = 10 }\n"
    "local Dot = species 'dot' { order = 'random', vars = { term = 0 }, away_while = 'term' }\n"
    "local Bug = species 'bug' { vars = { genes = {} } }\n"
    "function scene.setup() for _ = 1, 99 do Dot:spawn { speed = 9 } end Bug:spawn { speed = 60 } end\n"
    "function fire:step(pos) if self:around(pos) > 0 then return 1 end end\n"
    "function mud:step(pos) return self:around(pos) % 5 + math.random() end\n"
    "function Bug:step() fire:set(self.pos, 1) if math.random() < 0.1 then self:hatch() end end\n"
    "function Dot:step() local other = self:nearest(9) if other then other.term = 2 end end\n"
    "function scene.update() Dot:apply(function(self) self.term = self.term - math.random() end) end";

TEST(a_rewound_and_inspected_run_comes_to_the_same_end) {
    char hashes[2][32];
    for (int disturbed = 0; disturbed < 2; disturbed++) {
        Client client;
        open_scene(&client, EVERYTHING);
        apply(&client, (Command){COMMAND_SHOW, EXTRA_HASH});
        for (int i = 0; i < 12; i++) {
            if (disturbed) tell(&client, i % 2 ? "{ kind = 'inspect', id = 1 }" : "{ kind = 'inspect', id = 100 }");
            step(&client, 1);
            if (disturbed) look(&client);
        }
        if (disturbed) {
            apply(&client, (Command){COMMAND_SEEK, 7});
            for (int i = 0; i < 100 && look(&client)->steps != 7; i++) session_advance(client.session);
            assert_int_equal(look(&client)->steps, 7);
            step(&client, 5);
        }
        assert_int_equal(look(&client)->steps, 12);
        snprintf(hashes[disturbed], sizeof hashes[0], "%s", reported(&client, "report.hash"));
        close_scene(&client);
    }
    assert_int_equal(strlen(hashes[0]), 16);
    assert_string_equal(hashes[0], hashes[1]);
}

TEST(colors_may_have_any_whole_numbers_as_keys) {
    Client client;
    open_scene(&client, "world { size = vec(8, 1) }\n"
                        "land = field 'land' { colors = { [-3] = '#ff0000', [0] = '#00ff00', [700] = '#0000ff' } }\n"
                        "for x, value in ipairs { -4, -3.4, -1, -0.4, 0, 5, 700, 1e9 } do\n"
                        "  land:set(vec(x - 0.5, 0.5), value) end");
    const uint32_t red = 0xcccc0000, green = 0xcc00cc00, blue = 0xcc0000cc;
    const uint32_t expected[] = {0, red, 0, green, green, 0, blue, blue};
    assert_memory_equal(frame_items(look(&client), SECTION_FIELD_IMAGE), expected, sizeof expected);
    ask(&client, "land:fill(0)");
    assert_int_equal(*(const uint32_t *)frame_items(look(&client), SECTION_FIELD_IMAGE), green);
    close_scene(&client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_changes_the_order_and_who_goes_first),
        cmocka_unit_test(a_reload_reaches_applied_rules_and_cells_that_rest),
        cmocka_unit_test(the_inspector_shows_what_a_turn_senses_and_a_reload_can_send_agents_away),
        cmocka_unit_test(a_rewound_and_inspected_run_comes_to_the_same_end),
        cmocka_unit_test(colors_may_have_any_whole_numbers_as_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
