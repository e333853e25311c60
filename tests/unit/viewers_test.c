/* Several viewers of one session: each sees its own part, and none changes the run by looking. */
#include "client.h"

#include <inttypes.h>

/* The rule reads a Lua table that it also writes, so it is interpreted, and inspecting an agent spies on its real step.
 */
#define SCENE(extra)                                                                                                   \
    "world { size = vec(100, 100), wrap = true }\n"                                                                    \
    "Dot, calls = species 'dot' { radius = 0.1, vars = { seen = 0, own = {} } }, {}\n"                                 \
    "function scene.setup() for _ = 1, 300 do Dot:spawn { speed = 3 } end end\n"                                       \
    "function Dot:step()\n" extra "\n"                                                                                 \
    "  for other in self:neighbors(self.id == 1 and 7 or 9) do self.seen = self.seen + math.random() end\n"            \
    "  self:turn(self.seen % 1 - 0.5)\n"                                                                               \
    "end\n"                                                                                                            \
    "function scene.draw(g) g:circle(vec(math.random(), 1), 1) end\n"                                                  \
    "measure('luck', function() return math.random() end)\n"

static const char COMPILED[] = SCENE(""), INTERPRETED[] = SCENE("calls[self.id] = true");
static const char WITH_TABLES[] = SCENE("self.own[1] = (self.own[1] or 0) + 1 self.seen = self.own[1]");

static Client join(const Client *first, Sender sender) {
    Client client = {first->session, sender};
    assert_int_equal(session_join(client.session, sender, &client.viewer), STATUS_OK);
    return client;
}

static void leave(Client *client) {
    session_leave(client->session, client->viewer);
    packet_free(client->packet);
}

static void looking_never_changes(const char *source, const char *compiled) {
    enum { STEPS = 8 };
    Scene *unwatched;
    SceneOptions options = {.seed = 1, .threads = 1};
    assert_int_equal(scene_open(&unwatched, &(SceneSource){"scene.lua", source, strlen(source)}, &options), STATUS_OK);
    Client teacher;
    open_scene(&teacher, source);
    apply(&teacher, (Command){COMMAND_SHOW, EXTRA_HASH | EXTRA_CELLS});
    tell(&teacher, "{ kind = 'inspect', id = 1 }");
    for (int at = 1; at <= STEPS; at++) {
        Client pupil = join(&teacher, (Sender)at);
        apply(&pupil, (Command){COMMAND_SHOW, EXTRA_TRAILS});
        apply(&pupil, (Command){COMMAND_VIEW, .numbers = {at, at, 20, 20, 50}});
        apply(&pupil, (Command){COMMAND_SAVE});
        tell(&pupil, "{ kind = 'inspect', id = 2 }");
        assert_no_fault(&pupil);
        step(&teacher, 1);
        assert_string_equal(reported(&pupil, "report.inspected.senses[1]:match 'within.*'"), "within 9");
        assert_string_equal(reported(&teacher, "report.inspected.senses[1]:match 'within.*'"), "within 7");
        leave(&pupil);

        uint64_t hash;
        char expected[17];
        assert_int_equal(scene_step(unwatched), STATUS_OK);
        assert_int_equal(scene_hash(unwatched, &hash), STATUS_OK);
        snprintf(expected, sizeof expected, "%016" PRIx64, hash);
        assert_string_equal(reported(&teacher, "report.hash"), expected);
    }
    assert_string_equal(reported(&teacher, "report.rules[1].compiled"), compiled);
    scene_close(unwatched);
    close_scene(&teacher);
}

TEST(viewers_never_change_the_run) {
    looking_never_changes(COMPILED, "true");
    looking_never_changes(INTERPRETED, "false");
    looking_never_changes(WITH_TABLES, "true");
}

TEST(the_inspector_shows_what_is_in_a_table) {
    Client client;
    open_scene(&client, "local Dot = species 'dot' { vars = { a = {}, b = {}, c = {} } }\n"
                        "function scene.setup() local dot = Dot:spawn {}\n"
                        "  dot.a = { 1.5, 'x', { false }, home = vec(1, 2), [7] = dot }\n"
                        "  for i = 1, 1000 do dot.b[i] = dot.b end end");
    tell(&client, "{ kind = 'inspect', id = 1 }");
    assert_string_equal(reported(&client, "report.inspected.variables[1].contents"),
                        "{ 1.5, \"x\", { false }, [7] = dot 1, home = vec(1, 2) }");
    assert_string_equal(reported(&client, "report.inspected.variables[2].value"), "a list of 1000");
    assert_string_equal(reported(&client, "#report.inspected.variables[2].contents < 500"), "true");
    assert_string_equal(reported(&client, "report.inspected.variables[3].value"), "{}");
    close_scene(&client);
}

TEST(viewers_hear_when_a_rule_turns_slow) {
    Client client;
    open_scene(&client, "local Dot = species 'dot' { vars = { n = 0 } } function scene.setup() Dot:spawn {} end\n"
                        "bend = math.sin function Dot:step() self.n = bend(1) end");
    step(&client, 1);
    tell(&client, "{ kind = 'console', text = 'bend = tonumber' }");
    look(&client);
    step(&client, 1);
    look(&client);
    assert_string_equal(section_text(&client, SECTION_PRINTED),
                        "wscene.lua:2: note: step runs slowly, because tonumber cannot be compiled.");
    close_scene(&client);
}

TEST(each_viewer_has_its_own_view_and_trails) {
    Client wide;
    open_scene(&wide, "world { size = vec(100, 100) } local Dot = species 'dot' { radius = 0 }\n"
                      "for x = 5, 95, 10 do obstacle { center = vec(x, 1), radius = 0.5 } end\n"
                      "function scene.setup() Dot:spawn { pos = vec(1, 50), vel = vec(9, 0) } end");
    Client near = join(&wide, 1);
    apply(&near, (Command){COMMAND_VIEW, .numbers = {0, 0, 10, 10, 50}});
    apply(&near, (Command){COMMAND_SHOW, EXTRA_TRAILS});
    look(&near);
    step(&wide, 30);
    assert_int_equal(frame_count(look(&wide), SECTION_OBSTACLES), 10);
    assert_int_equal(frame_count(wide.frame, SECTION_SCENERY), 0);
    assert_int_equal(frame_count(look(&near), SECTION_OBSTACLES), 1);
    assert_int_equal(frame_count(near.frame, SECTION_SCENERY), 1);
    leave(&near);
    close_scene(&wide);
}

TEST(answers_go_to_the_sender_and_prints_to_all) {
    Client first;
    open_scene(&first, COMPILED);
    Client second = join(&first, 7);
    assert_int_equal(session_join(first.session, 7, &(Viewer *){NULL}), STATUS_USAGE);
    tell(&first, "{ kind = 'inspect', id = 1 }");
    tell(&second, "{ kind = 'inspect', id = 2 }");
    assert_string_equal(ask(&first, "it.id"), "r1");
    assert_int_equal(frame_count(look(&second), SECTION_PRINTED), 0);
    assert_int_equal(second.frame->commands, 3);
    assert_string_equal(ask(&second, "it.id"), "r2");
    assert_string_equal(ask(&second, "print 'hello'"), "phello");
    apply(&second, (Command){COMMAND_SAVE});
    assert_int_equal(frame_count(look(&first), SECTION_SNAPSHOT), 0);
    assert_string_equal(section_text(&first, SECTION_PRINTED), "phello");
    assert_true(frame_count(look(&second), SECTION_SNAPSHOT) > 0);
    leave(&second);
    close_scene(&first);
}

TEST(rewinding_repeats_the_commands_of_senders_that_have_gone) {
    Client teacher;
    open_scene(&teacher, COMPILED);
    Client pupil = join(&teacher, 1), unseen = {teacher.session, 2};
    tell(&teacher, "{ kind = 'inspect', id = 1 }");
    tell(&pupil, "{ kind = 'inspect', id = 5 }");
    step(&teacher, 1);
    ask(&pupil, "it:die()");
    ask(&pupil, "gone = it.id");
    leave(&pupil);
    tell(&unseen, "{ kind = 'inspect', id = 6 }");
    tell(&unseen, "{ kind = 'console', text = 'nobody = it == nil' }");
    apply(&teacher, (Command){COMMAND_SEEK, 0});
    assert_int_equal(look(&teacher)->agents, 300);
    step(&teacher, 1);
    assert_string_equal(ask(&teacher, "Dot:count(), gone, nobody, it.id"), "r299  5  true  1");
    close_scene(&teacher);
}

TEST(a_viewer_that_takes_no_frames_holds_up_no_other) {
    enum { STEPS = 40000, ROW = 3 };
    Client quick;
    open_scene(&quick, "measure('one', function() return 1 end)");
    Client silent = join(&quick, 1);
    for (int64_t at = 0; at < STEPS; at = look(&quick)->steps) {
        apply(&quick, (Command){COMMAND_PLAY, .numbers = {INFINITY}});
        for (int i = 0; i < 1000; i++) session_advance(quick.session);
        assert_int_equal(look(&quick)->steps, at + 1000);
    }
    assert_null(session_frame(silent.session, silent.viewer));
    assert_int_equal(look(&silent)->steps, STEPS);
    assert_in_range(frame_count(silent.frame, SECTION_SAMPLES), ROW, 100000);
    leave(&silent);
    close_scene(&quick);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(viewers_never_change_the_run),
        cmocka_unit_test(the_inspector_shows_what_is_in_a_table),
        cmocka_unit_test(viewers_hear_when_a_rule_turns_slow),
        cmocka_unit_test(each_viewer_has_its_own_view_and_trails),
        cmocka_unit_test(answers_go_to_the_sender_and_prints_to_all),
        cmocka_unit_test(rewinding_repeats_the_commands_of_senders_that_have_gone),
        cmocka_unit_test(a_viewer_that_takes_no_frames_holds_up_no_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
