/* A watched scene: what its frames hold, and what commands do to it. */
#include "client.h"

#include <inttypes.h>

#define TEN_BY_TEN "world { size = vec(10, 10), wrap = true, dt = 1 }\n"

static const FrameAgent *agent_in(const Frame *frame, uint32_t id) {
    const FrameAgent *agents = frame_items(frame, SECTION_AGENTS);
    for (size_t i = 0; i < frame_count(frame, SECTION_AGENTS); i++)
        if (agents[i].id == id) return &agents[i];
    fail_msg("agent %u is not in the frame", id);
    return agents;
}

static size_t count_marks(const Frame *frame, Section section, MarkKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < frame_count(frame, section); i++)
        count += ((const Mark *)frame_items(frame, section))[i].kind == kind;
    return count;
}

TEST(a_move_over_a_wrapping_edge_goes_the_short_way_and_a_leap_is_not_drawn) {
    Client client;
    open_scene(&client, TEN_BY_TEN "local Dot = species 'dot' { radius = 0.1 }\nlocal leaper\n"
                                   "function scene.setup() Dot:spawn { pos = vec(9.5, 5), vel = vec(1, 0) }\n"
                                   "  leaper = Dot:spawn { pos = vec(1, 1) } end\n"
                                   "function scene.update() leaper.pos = vec(4, 1) end");
    step(&client, 1);
    for (int again = 0; again < 2; again++) {
        const Frame *frame = look(&client);
        assert_float_equal(agent_in(frame, 1)->pos[0], 0.5, 1e-6);
        assert_float_equal(agent_in(frame, 1)->moved[0], 1, 1e-6);
        assert_float_equal(agent_in(frame, 2)->moved[0], 0, 0);
    }
    close_scene(&client);
}

TEST(a_large_crowd_is_cut_to_the_view) {
    Client client;
    open_scene(
        &client,
        "world { size = vec(1000, 30) }\nlocal Dot = species 'dot' { radius = 0 }\n"
        "function scene.setup() for i = 0, 29999 do Dot:spawn { pos = vec(i // 30, i % 30), vel = vec(6) } end end");
    assert_int_equal(frame_count(client.frame, SECTION_AGENTS), 30000);
    apply(&client, (Command){COMMAND_VIEW, .numbers = {100, 0, 200, 30, 10}});
    assert_in_range(frame_count(look(&client), SECTION_AGENTS), 101 * 30, 200 * 30);
    step(&client, 1);
    assert_float_equal(agent_in(look(&client), 200 * 30 + 1)->pos[0], 200.1, 1e-4);
    assert_float_equal(agent_in(client.frame, 200 * 30 + 1)->moved[0], 0.1, 1e-4);
    close_scene(&client);
}

TEST(the_inspector_shows_what_the_rule_senses) {
    Client client;
    open_scene(&client, TEN_BY_TEN "local Dot = species 'dot' { vars = { seen = 0 } }\n"
                                   "function scene.setup() for x = 0, 9 do Dot:spawn { pos = vec(x, 5) } end end\n"
                                   "function Dot:step() for _ in self:neighbors(2) do self.seen = self.seen + 1 end\n"
                                   "  self:show_arrow(vec(0, 1), 'red') end");
    tell(&client, "{ kind = 'inspect', id = 1 }");
    assert_no_fault(&client);
    assert_string_equal(reported(&client, "report.inspected.senses[1]"), "4 neighbours within 2");
    assert_int_equal(count_marks(client.frame, SECTION_SENSES, MARK_LINE), 4);
    assert_int_equal(count_marks(client.frame, SECTION_SENSES, MARK_ARROW), 1);
    assert_string_equal(reported(&client, "report.rules[1].compiled"), "true");
    assert_string_equal(ask(&client, "it.seen"), "r0.0");
    tell(&client, "{ kind = 'edit', name = 'pos', value = '4.5, 8' }");
    assert_string_equal(reported(&client, "report.inspected.senses[1]"), "0 neighbours within 2");
    tell(&client, "{ kind = 'edit', name = 'radius', value = '-1' }");
    assert_no_fault(&client);
    assert_string_equal(section_text(&client, SECTION_PRINTED), "wradius must be 0 or more, not -1.");
    close_scene(&client);
}

TEST(the_inspector_shows_rays_and_foreseen_collisions) {
    Client client;
    open_scene(&client, "obstacle { from = vec(50, 52), to = vec(60, 52) }\n"
                        "local Dot = species 'dot' { solid = true, avoid = 'sidestep' }\n"
                        "function scene.setup() Dot:spawn { pos = vec(52, 50), vel = vec(1, 0) }\n"
                        "  Dot:spawn { pos = vec(55, 50), vel = vec(-1, 0) } end\n"
                        "function Dot:step() self:cast(vec(0, 1), 5) self:cast(vec(0, -1), 5) end");
    tell(&client, "{ kind = 'inspect', id = 1 }");
    assert_string_equal(reported(&client, "report.inspected.senses[1]"), "2 rays, 1 blocked");
    assert_string_equal(reported(&client, "report.inspected.senses[2]"), "Would hit dot 2 in 1.0 s");
    const Mark *marks = frame_items(client.frame, SECTION_SENSES);
    Color red;
    assert_true(color_parse("red", &red));
    assert_true(marks[0].color == red && marks[0].b.y == 52);
    assert_true(marks[1].color == 0 && marks[1].b.y == 45);
    assert_int_equal(count_marks(client.frame, SECTION_SENSES, MARK_ARROW), 1);
    close_scene(&client);
}

/* The second rule writes an upvalue, so it is interpreted, and a rehearsal of it would show in the hash. */
static const char BUSY[] =
    "world { size = vec(30, 30), wrap = true }\nlocal calls, mist = 0, field 'mist' { diffuse = 1 }\n"
    "local Quick, Slow = species 'quick' { solid = true, avoid = 'brake' }, species 'slow' { vars = { n = 0 } }\n"
    "function scene.setup() for _ = 1, 150 do Quick:spawn { speed = 5 } Slow:spawn { speed = 5 } end end\n"
    "local function breed() Quick:spawn {} end\n"
    "function Quick:step() for _, offset in self:neighbors(3, Slow) do self.vel = self.vel + offset / 9 break end\n"
    "  mist:add(self.pos, math.random()) if self.id == 1 then self:later(breed) end end\n"
    "function Slow:step() calls = calls + 1 self.n = calls if self:nearest(1) then self:turn(math.random()) end end\n"
    "function scene.draw(g) for dot in Quick:shuffled() do g:circle(dot.pos, math.random()) dot:nearest(9) end end\n"
    "measure('noise', function() return math.random() end)\nhistogram 'speed' { of = Quick }\n"
    "panel('Dice', function(ui) ui:figure('Roll', math.random(6)) end)";

TEST(watching_never_changes_the_run) {
    enum { STEPS = 30 };
    Scene *scene;
    uint64_t hash;
    char headless[32];
    assert_int_equal(scene_open(&scene, &(SceneSource){"scene.lua", BUSY, strlen(BUSY)}, &(SceneOptions){1, 2}),
                     STATUS_OK);
    for (int i = 0; i < STEPS; i++) assert_int_equal(scene_step(scene), STATUS_OK);
    assert_int_equal(scene_hash(scene, &hash), STATUS_OK);
    scene_close(scene);
    snprintf(headless, sizeof headless, "%016" PRIx64, hash);

    Client client;
    open_scene(&client, BUSY);
    apply(&client, (Command){COMMAND_SHOW, EXTRA_CELLS | EXTRA_TRAILS | EXTRA_HASH});
    for (int i = 0; i < STEPS; i++) {
        if (i % 5 == 0) tell(&client, i % 10 ? "{ kind = 'inspect', id = 1 }" : "{ kind = 'inspect', id = 2 }");
        step(&client, 1);
        assert_string_equal(reported(&client, "#report.inspected.senses > 0"), "true");
    }
    assert_true(count_marks(client.frame, SECTION_SCENERY, MARK_PATH) > 100);
    assert_string_equal(reported(&client, "report.hash"), headless);
    close_scene(&client);
}

TEST(a_scene_has_its_own_buttons_keys_tools_panels_and_histograms) {
    Client client;
    open_scene(
        &client, TEN_BY_TEN
        "local Dot, level = species 'dot' { vars = { n = 0 } }, 1\n"
        "button('One', function() Dot:spawn { n = 1 } end)\nkey('B', 'Nine', function() Dot:spawn { n = 9 } end)\n"
        "tool 'Put' { press = function(mouse) Dot:spawn { n = mouse.pos.x } end }\n"
        "panel('Mine', function(ui) level = ui:slider('Level', level, { min = 0, max = 9, step = 1 })\n"
        "  if ui:button 'Use' then Dot:spawn { n = level } end end)\n"
        "histogram 'n' { of = Dot, min = 0, max = 10, bins = 5 }");
    tell(&client, "{ kind = 'button', name = 'One' }");
    tell(&client, "{ kind = 'key', name = 'b' }");
    tell(&client, "{ kind = 'tool', name = 'Put', phase = 'press', pos = { 8.5, 1, 0 }, radius = 1 }");
    tell(&client, "{ kind = 'widget', panel = 'Mine', name = 'Level', value = 4.0 }");
    tell(&client, "{ kind = 'widget', panel = 'Mine', name = 'Use', value = true }");
    assert_string_equal(reported(&client, "table.concat(report.histograms[1].counts)"), "10102");
    assert_string_equal(reported(&client, "report.panels[1].controls[1].value"), "4");
    close_scene(&client);
}

TEST(a_field_with_colors_shows_each_cell_in_that_of_its_state) {
    static const char scene[] =
        "world { size = vec(6, 1) }\nland = field 'land' { colors = { '%s', '#0000ff' } }\n"
        "for x, value in ipairs { -1, 0.4, 1, 1.4, 1.6, 1e100 } do land:set(vec(x - 0.5, 0.5), value) end";
    char text[300];
    Client client;
    for (int reloaded = 0; reloaded < 2; reloaded++) {
        uint32_t first = reloaded ? 0xcc00cc00 : 0xcccc0000, expected[] = {0, 0, first, first, 0xcc0000cc, 0xcc0000cc};
        snprintf(text, sizeof text, scene, reloaded ? "#00ff00" : "#ff0000");
        if (!reloaded) open_scene(&client, text);
        if (reloaded) apply(&client, (Command){COMMAND_RELOAD, .name = "scene.lua", .text = text});
        const Frame *frame = look(&client);
        assert_int_equal(frame_count(frame, SECTION_FIELD_IMAGE), COUNT_OF(expected));
        assert_memory_equal(frame_items(frame, SECTION_FIELD_IMAGE), expected, sizeof expected);
        assert_false(frame->field_image.smooth);
    }
    close_scene(&client);
}

TEST(stock_tools_add_move_remove_and_paint) {
    Client client;
    open_scene(&client, TEN_BY_TEN "Dot, mist = species 'dot' {}, field 'mist' { full = 3 }");
    tell(&client, "{ kind = 'tool', name = 'Add', phase = 'press', pos = { 2, 2 }, radius = 1 }");
    tell(&client, "{ kind = 'tool', name = 'Move', phase = 'drag', pos = { 7, 6 }, radius = 1, held = 1 }");
    assert_float_equal(agent_in(look(&client), 1)->pos[0], 7, 0);
    tell(&client, "{ kind = 'tool', name = 'Remove', phase = 'press', pos = { 5, 6 }, radius = 1 }");
    assert_int_equal(look(&client)->agents, 1);
    tell(&client, "{ kind = 'tool', name = 'Remove', phase = 'drag', pos = { 6.5, 6 }, radius = 1 }");
    assert_int_equal(frame_count(look(&client), SECTION_AGENTS), 0);
    tell(&client, "{ kind = 'tool', name = 'Paint', phase = 'press', pos = { 5.5, 5.5 }, radius = 1 }");
    assert_string_equal(ask(&client, "mist:get(vec(5.5, 4.5)), mist:sum()"), "r3.0  15.0");
    close_scene(&client);
}

TEST(an_error_in_the_scene_pauses_it_and_one_in_the_console_does_not) {
    static const char *const CASES[][2] = {
        {"function scene.update() error 'late' end", "scene.lua:2: late"},
        {"function scene.draw() if world.steps > 0 then Dot:spawn {} end end", "scene.lua:2: a measure or a drawing"},
        {"measure('m', function() return world.steps == 0 or {} end)", "scene.lua:2: the measure 'm'"},
        {"panel('P', function(ui) if world.steps > 0 then ui:slidr() end end)", "'slider'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Client client;
        char source[256];
        snprintf(source, sizeof source, "local Dot = species 'dot' {}\n%s", CASES[i][0]);
        open_scene(&client, source);
        assert_int_equal(ask(&client, "nothing.here")[0], 'e');
        assert_no_fault(&client);
        step(&client, 1);
        assert_fault(&client, FAULT_RUN, CASES[i][1]);
        assert_int_equal(client.frame->dimensions, 2);
        close_scene(&client);
    }
}

TEST(a_damaged_packet_is_refused) {
    Client client;
    open_scene(&client, "species 'dot' {}:spawn {}");
    Command command;
    client.packet->size = sizeof(Frame) + 8;
    assert_int_equal(frame_unpack(client.packet, &client.frame), STATUS_ERROR);
    client.packet->size = 12;
    assert_int_equal(command_unpack(client.packet, &command), STATUS_ERROR);
    close_scene(&client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_move_over_a_wrapping_edge_goes_the_short_way_and_a_leap_is_not_drawn),
        cmocka_unit_test(a_large_crowd_is_cut_to_the_view),
        cmocka_unit_test(the_inspector_shows_what_the_rule_senses),
        cmocka_unit_test(the_inspector_shows_rays_and_foreseen_collisions),
        cmocka_unit_test(watching_never_changes_the_run),
        cmocka_unit_test(a_scene_has_its_own_buttons_keys_tools_panels_and_histograms),
        cmocka_unit_test(a_field_with_colors_shows_each_cell_in_that_of_its_state),
        cmocka_unit_test(stock_tools_add_move_remove_and_paint),
        cmocka_unit_test(an_error_in_the_scene_pauses_it_and_one_in_the_console_does_not),
        cmocka_unit_test(a_damaged_packet_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
