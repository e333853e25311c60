/* Hot reload: what stays, what changes, and when the scene must start again. */
#include "app/catalog.h"
#include "client.h"

#define DOTS                                                                                                           \
    "local Dot = species 'dot' { vars = { n = 0 } }\n"                                                                 \
    "function scene.setup() for _ = 1, 5 do Dot:spawn { speed = 1 } end end\n"

static char source[1 << 15];

static void begin(Client *client, const char *text, int steps) {
    snprintf(source, sizeof source, "%s", text);
    open_scene(client, source);
    step(client, steps);
}

static void edit(Client *client, const char *from, const char *to) {
    char edited[sizeof source];
    const char *at = strstr(source, from);
    assert_non_null(at);
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(at - source), source, to, at + strlen(from));
    memcpy(source, edited, sizeof source);
    apply(client, (Command){COMMAND_RELOAD, .name = "scene.lua", .text = source});
}

static void edit_and_step(Client *client, const char *from, const char *to) {
    edit(client, from, to);
    step(client, 1);
    assert_no_fault(client);
}

TEST(new_rules_take_over_compiled_and_the_agents_stay) {
    Client client;
    begin(&client, DOTS "local GAIN = 1\nfunction Dot:step() self.n = self.n + GAIN end", 3);
    edit_and_step(&client, "GAIN = 1", "GAIN = 10");
    edit_and_step(&client, "+ GAIN", "+ GAIN * 10");
    assert_string_equal(ask(&client, "Dot:count(), Dot:mean 'n', world.steps"), "r5  113.0  5");
    assert_string_equal(reported(&client, "report.rules[1].compiled"), "true");
    edit_and_step(&client, "Dot:step", "Dot:rest");
    assert_string_equal(ask(&client, "Dot:mean 'n'"), "r113.0");
    close_scene(&client);
}

TEST(what_the_file_reads_of_a_species_follows_its_declaration) {
    Client client;
    begin(&client, "Dot = species 'dot' { mass = 2 }\nlocal HEAVY = Dot.mass * 10\nfunction heavy() return HEAVY end",
          1);
    edit_and_step(&client, "mass = 2", "mass = 3");
    assert_string_equal(ask(&client, "Dot.mass, heavy()"), "r3  30");
    close_scene(&client);
}

TEST(reloading_the_same_code_leaves_the_run_as_it_was) {
    const char *text = DOTS "local BIAS, total = math.random(), 0\nlocal mist = field 'mist' { diffuse = 1 }\n"
                            "function Dot:step() self:turn(math.random() - BIAS) mist:add(self.pos, 1) end\n"
                            "function scene.update() total = total + math.random() Dot:spawn { n = total } end";
    char hashes[2][32];
    for (int reloads = 0; reloads < 2; reloads++) {
        Client client;
        begin(&client, text, 4);
        if (reloads) edit(&client, "local", "local");
        step(&client, 4);
        apply(&client, (Command){COMMAND_SHOW, EXTRA_HASH});
        snprintf(hashes[reloads], sizeof hashes[0], "%s", reported(&client, "report.hash"));
        close_scene(&client);
    }
    assert_int_equal(strlen(hashes[0]), 16);
    assert_string_equal(hashes[0], hashes[1]);
}

TEST(locals_that_the_run_has_changed_keep_their_values) {
    Client client;
    begin(&client,
          "local count, log, tally = 0, {}, { gain = 1, sum = 0 }\nseen = 0\n"
          "function scene.update() count, seen = count + 1, seen + 1 log[count] = true tally.sum = tally.sum + "
          "tally.gain end",
          3);
    edit_and_step(&client, "0, {}, { gain = 1,", "50, {}, { gain = 100,");
    edit_and_step(&client, "function scene.update() count, seen = count + 1, seen + 1",
                  "local function bump() count, seen = count + 1, seen + 1 end\nfunction scene.update() bump()");
    assert_string_equal(ask(&client, "count, seen, #log, tally.sum"), "r5  5  5  203");
    close_scene(&client);
}

TEST(functions_and_tables_that_agents_hold_become_the_new_ones) {
    Client client;
    begin(&client,
          "local function idle(dot) dot.n = 1 end\nlocal function busy(dot) dot.n = 2 end\n"
          "local team, mode = { bonus = 0 }, idle\n"
          "local Dot = species 'dot' { vars = { n = 0, state = idle, team = team } }\n"
          "function scene.setup() mode = busy Dot:spawn { state = busy } end\n"
          "function Dot:step() self.state(self) if self.state == busy then self.n = self.n + self.team.bonus end end\n"
          "measure('same', function() return mode == busy and idle ~= busy end)",
          1);
    edit_and_step(&client, "dot.n = 2 end\nlocal team, mode = { bonus = 0",
                  "dot.n = 30 end\nlocal team, mode = { bonus = 4");
    assert_string_equal(ask(&client, "Dot:sum 'n', mode == busy, Dot:spawn {}.state == idle"), "r34.0  true  true");
    close_scene(&client);
}

TEST(rules_that_the_run_has_made_get_the_new_code_and_keep_their_own_variables) {
    Client client;
    begin(&client,
          "local kinds, SCALE = {}, 100\nlocal function found(gain)\n"
          "  local Ant = species('ant' .. gain) { vars = { n = 0 } }\n"
          "  function Ant:step()\n    self.n = gain\n  end\n  kinds[gain] = Ant\n  Ant:spawn {}\nend\n"
          "function scene.setup() found(1) found(2) end",
          1);
    edit_and_step(&client, "self.n = gain", "self.n = gain * SCALE + math.floor(0.5)");
    assert_string_equal(ask(&client, "kinds[1]:sum 'n', kinds[2]:sum 'n'"), "r100.0  200.0");
    edit_and_step(&client, "{}, 100\n", "{}, 7\n\n\n");
    assert_string_equal(ask(&client, "kinds[2]:sum 'n'"), "r14.0");
    edit(&client, "self.n = gain", "self.n = Ant:count()");
    assert_fault(&client, FAULT_RESTART, "needs 'Ant'");
    close_scene(&client);
}

TEST(a_route_keeps_the_goals_that_the_run_gave_it_until_its_line_changes) {
    Client client;
    begin(&client,
          "local way, GAIN = route { to = vec(10, 0), cell = 5 }, 1\n"
          "function scene.setup() way.to = vec(20, 0) end\n"
          "function scene.update() far = way:distance(vec()) * GAIN end",
          1);
    edit_and_step(&client, "}, 1", "}, 2");
    assert_string_equal(ask(&client, "far"), "r40.0");
    edit_and_step(&client, "vec(10, 0)", "vec(30, 0)");
    assert_string_equal(ask(&client, "far"), "r60.0");
    close_scene(&client);
}

TEST(declarations_change_in_place) {
    Client client;
    begin(&client,
          DOTS "param 'a' { default = 1 } param 'b' { default = 1 } param 'gone' { default = 1 }\n"
               "local mist = field 'mist' { decay = 1 }\nmeasure('old', function() return mist.decay end)",
          1);
    apply(&client, (Command){COMMAND_PARAM, .name = "a", .text = "5"});
    edit_and_step(&client, "1 } param 'b' { default = 1 } param 'gone'", "2 } param 'b' { default = 3 } param 'come'");
    assert_string_equal(ask(&client, "params.a, params.b, params.come"), "r5.0  3.0  1.0");
    edit_and_step(&client, "{ n = 0 }", "{ n = 9, age = 7, bag = {} }, radius = 2");
    assert_string_equal(ask(&client, "Dot:mean 'n', Dot:mean 'age', Dot:mean 'radius', Dot:spawn {}.n"),
                        "r0.0  7.0  2.0  9.0");
    edit_and_step(&client, "{ decay = 1 }\nmeasure('old'", "{}\nbutton('Go', print) measure('new'");
    assert_string_equal(ask(&client, "mist.decay"), "r0");
    assert_string_equal(reported(&client, "#report.params .. table.concat(report.measures) .. report.buttons[1]"),
                        "3newGo");
    close_scene(&client);
}

TEST(obstacles_at_the_top_replace_their_earlier_selves) {
    Client client;
    begin(&client,
          "local rock = obstacle { center = vec(10, 10), radius = 2 }\n"
          "function scene.setup() obstacle { center = vec(90, 90), radius = 2 } end\n"
          "function clear() rock:remove() end",
          1);
    const char *blocked = "world:blocked(vec(10, 10)), world:blocked(vec(30, 10)), world:blocked(vec(90, 90))";
    edit_and_step(&client, "vec(10", "vec(30");
    assert_string_equal(ask(&client, blocked), "rfalse  true  true");
    ask(&client, "clear()");
    assert_int_equal(frame_count(client.frame, SECTION_OBSTACLES), 1);
    edit_and_step(&client, "vec(30", "vec(10");
    assert_string_equal(ask(&client, blocked), "rtrue  false  true");
    ask(&client, "clear()");
    assert_string_equal(ask(&client, blocked), "rfalse  false  true");
    close_scene(&client);
}

TEST(a_parameter_that_waits_for_a_restart_goes_on_waiting) {
    Client client;
    begin(&client, "param 'n' { default = 1, step = 1 }\nfor i = 1, params.n do field('mist' .. i) {} end", 1);
    apply(&client, (Command){COMMAND_PARAM, .name = "n", .text = "2"});
    edit_and_step(&client, "{}", "{ decay = 1 }");
    assert_string_equal(ask(&client, "params.n, field 'mist2' {}.decay"), "r2  0");
    close_scene(&client);
}

/* Every scene must survive a save that changes nothing but its line numbers. */
TEST(built_in_scenes_reload_without_a_restart) {
    for (size_t i = 0; i < BUILT_IN_SCENES.count; i++) {
        Client client;
        begin(&client, BUILT_IN_SCENES.files[i].data, 1);
        int64_t agents = look(&client)->agents;
        size_t obstacles = frame_count(client.frame, SECTION_OBSTACLES);
        edit(&client, "", "\n");
        assert_no_fault(&client);
        assert_int_equal(client.frame->agents, agents);
        assert_int_equal(frame_count(client.frame, SECTION_OBSTACLES), obstacles);
        edit_and_step(&client, "", "\n");
        close_scene(&client);
    }
}

TEST(code_that_fails_to_load_leaves_the_old_rules_running) {
    Client client;
    begin(&client, DOTS "function Dot:step() self.n = self.n + 1 end\n", 1);
    edit(&client, "+ 1 end\n", "+ 100 end\nerror 'halfway'");
    assert_fault(&client, FAULT_RELOAD, "scene.lua:4: halfway");
    step(&client, 1);
    assert_string_equal(ask(&client, "Dot:mean 'n'"), "r2.0");
    edit_and_step(&client, "error 'halfway'", "");
    assert_string_equal(ask(&client, "Dot:mean 'n'"), "r102.0");
    close_scene(&client);
}

TEST(changes_that_the_agents_cannot_survive_say_why) {
    static const char *const CASES[][3] = {
        {"local", "world { size = vec(9, 9) } local", "size"},
        {"local", "world { wrap = true } local", "edges"},
        {"n = 0", "n = 'none'", "a dot's n now holds another kind"},
        {"'dot'", "'spot'", "the species 'dot' is gone"},
        {"function", "Dot:spawn {} function", "outside scene.setup"},
        {"cell = 1", "cell = 2", "the cells of the field 'mist'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Client client;
        begin(&client, DOTS "field 'mist' { cell = 1 }", 1);
        edit(&client, CASES[i][0], CASES[i][1]);
        assert_fault(&client, FAULT_RESTART, CASES[i][2]);
        close_scene(&client);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_rules_take_over_compiled_and_the_agents_stay),
        cmocka_unit_test(what_the_file_reads_of_a_species_follows_its_declaration),
        cmocka_unit_test(reloading_the_same_code_leaves_the_run_as_it_was),
        cmocka_unit_test(locals_that_the_run_has_changed_keep_their_values),
        cmocka_unit_test(functions_and_tables_that_agents_hold_become_the_new_ones),
        cmocka_unit_test(rules_that_the_run_has_made_get_the_new_code_and_keep_their_own_variables),
        cmocka_unit_test(a_route_keeps_the_goals_that_the_run_gave_it_until_its_line_changes),
        cmocka_unit_test(declarations_change_in_place),
        cmocka_unit_test(obstacles_at_the_top_replace_their_earlier_selves),
        cmocka_unit_test(a_parameter_that_waits_for_a_restart_goes_on_waiting),
        cmocka_unit_test(built_in_scenes_reload_without_a_restart),
        cmocka_unit_test(code_that_fails_to_load_leaves_the_old_rules_running),
        cmocka_unit_test(changes_that_the_agents_cannot_survive_say_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
