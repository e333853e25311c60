/* libthrong, through its public header and the shared library alone. */
#define _GNU_SOURCE
#include "throng.h"
#include "unit.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DOTS = 200 };

static const char SCENE[] = "world { size = vec(40, 20), dt = 0.5 }\n"
                            "param 'pace' { default = 1, min = 0, max = 4 }\n"
                            "param 'wobble' { default = 0 }\n"
                            "Dot = species 'dot' { radius = 0 }\n"
                            "function scene.setup()\n"
                            "  for i = 1, 200 do Dot:spawn { pos = vec(1, i / 16), heading = vec(1, 0) } end\n"
                            "end\n"
                            "function Dot:step()\n"
                            "  self.speed = params.pace\n"
                            "  self:turn(math.random() * params.wobble)\n"
                            "  if params.wobble < 0 then error 'dizzy' end\n"
                            "end\n"
                            "measure('x', function() return Dot:mean('pos').x end)\n";

#define assert_ok(call) assert_int_equal(call, THRONG_OK)
#define assert_fails(call, status, text) (assert_int_equal(call, status), assert_non_null(strstr(throng_error(), text)))

static ThrongWorld *open_dots(int64_t seed, const char *wobble) {
    ThrongWorld *world;
    ThrongOptions options = {seed, 1, &(ThrongParam){"wobble", wobble}, 1};
    assert_ok(throng_open_text(&world, "dots", SCENE, &options));
    return world;
}

static double mean_x(ThrongWorld *world) {
    double x;
    assert_ok(throng_measure(world, "x", &x));
    return x;
}

static void agents_are_where_the_rule_takes_them(void **state) {
    ThrongWorld *world = open_dots(1, "0");
    assert_ok(throng_step(world, 4));
    assert_ok(throng_set_param_number(world, "pace", 2.5));
    assert_ok(throng_step(world, 2));
    int64_t ids[DOTS];
    ThrongVec positions[DOTS], headings[DOTS], velocities[DOTS];
    size_t count;
    assert_ok(throng_read_agents(world, "dot", &(ThrongAgents){DOTS, ids, positions, headings, velocities}, &count));
    assert_int_equal(count, DOTS);
    for (size_t i = 0; i < count; i++) {
        assert_true(positions[i].x == 1 + 4 * 0.5 + 2 * 0.5 * 2.5 && positions[i].y == (double)ids[i] / 16);
        assert_true(headings[i].x == 1 && velocities[i].x == 2.5);
    }
    double numbers[DOTS];
    assert_ok(throng_read_numbers(world, "dot", "id", numbers, DOTS, &count));
    for (size_t i = 0; i < count; i++) assert_true(numbers[i] == (double)ids[i]);
    assert_ok(throng_read_numbers(world, "dot", "speed", numbers, 1, &count));
    assert_ok(throng_read_numbers(world, "dot", "mass", numbers + 1, 1, &count));
    assert_ok(throng_read_numbers(world, "dot", "pos", numbers + 2, 1, &count));
    assert_true(count == DOTS && numbers[0] == 2.5 && numbers[1] == 1 && isnan(numbers[2]));
    assert_true(numbers[3] == (double)ids[3]);
    assert_fails(throng_read_numbers(world, "dot", "radios", NULL, 0, &count), THRONG_WRONG_USE, "'radius'?");
    ThrongState now = throng_state(world);
    assert_true(now.steps == 6 && now.dt == 0.5 && now.size.x == 40 && now.species_count == 1);
    assert_string_equal(throng_species_name(world, 0), "dot");
    assert_null(throng_species_name(world, 1));

    ids[3] = -1;
    assert_ok(throng_run_lua(world, "for dot in Dot:all() do if dot.id > 10 then dot:die() end end world:stop()"));
    assert_ok(throng_read_agents(world, "dot", &(ThrongAgents){3, ids}, &count));
    assert_true(count == 10 && ids[3] == -1 && throng_state(world).stopped);
    throng_close(world);
}

static ThrongStatus add_barrier(ThrongWorld *world, int kind, int64_t *id) {
    const ThrongVec corners[] = {{10, -1}, {12, -1}, {12, 21}, {10, 21}};
    if (kind == 0) return throng_add_wall(world, corners[0], corners[3], id);
    if (kind == 1) return throng_add_box(world, corners[0], corners[2], id);
    if (kind == 2) return throng_add_polygon(world, corners, 4, id);
    return throng_add_ball(world, (ThrongVec){10010, 10}, 10000, id);
}

static void obstacles_stop_agents_until_removed(void **state) {
    for (int kind = 0; kind < 4; kind++) {
        ThrongWorld *world = open_dots(1, "0");
        int64_t id;
        assert_ok(add_barrier(world, kind, &id));
        assert_ok(throng_step(world, 19));
        assert_true(fabs(mean_x(world) - 10) < 0.01);
        assert_ok(throng_remove_obstacle(world, id));
        assert_fails(throng_remove_obstacle(world, id), THRONG_WRONG_USE, "no obstacle");
        assert_ok(throng_run_lua(world, "for dot in Dot:all() do dot.heading = vec(1, 0) end"));
        assert_ok(throng_step(world, 10));
        assert_true(fabs(mean_x(world) - 15) < 0.01);
        throng_close(world);
    }
}

static void *take_steps(void *world) {
    for (int i = 0; i < 50; i++) throng_step(world, 1);
    return NULL;
}

static uint64_t hash_and_close(ThrongWorld *world) {
    uint64_t hash;
    assert_ok(throng_hash(world, &hash));
    throng_close(world);
    return hash;
}

static void worlds_live_side_by_side(void **state) {
    ThrongWorld *worlds[4];
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) worlds[i] = open_dots(i % 2, "1");
    for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, take_steps, worlds[i]);
    uint64_t hashes[4];
    for (int i = 0; i < 4; i++) {
        pthread_join(threads[i], NULL);
        hashes[i] = hash_and_close(worlds[i]);
    }
    ThrongWorld *alone = open_dots(0, "1");
    take_steps(alone);
    assert_true(hashes[0] == hash_and_close(alone) && hashes[0] == hashes[2]);
    assert_true(hashes[1] == hashes[3] && hashes[0] != hashes[1]);
}

/* In turn, the n-th dot finds the n - 1 before it gone, and so 200 - n others. */
static void agents_take_turns_and_a_host_can_apply_a_rule(void **state) {
    static const char turns[] = "Dot = species 'dot' { order = 'random', vars = { x = 0 }, away_while = 'x' }\n"
                                "for _ = 1, 200 do Dot:spawn {} end\n"
                                "function Dot:step() for _ in self:neighbors(999) do self.x = self.x + 1 end end\n"
                                "measure('x', function() return Dot:mean 'x' end)";
    ThrongWorld *world;
    assert_ok(throng_open_text(&world, "turns", turns, NULL));
    assert_ok(throng_step(world, 1));
    assert_float_equal(mean_x(world), 99.5, 0);
    assert_ok(throng_run_lua(world, "Dot:apply(function(self) self:hatch { x = 0 } end)"));
    assert_float_equal(mean_x(world), 49.75, 0);
    throng_close(world);
}

static void errors_are_returned(void **state) {
    ThrongWorld *world;
    assert_fails(throng_open_text(&world, "bad", "\nlocal = 1", NULL), THRONG_SCENE_ERROR, "bad:2:");
    assert_null(world);
    assert_fails(throng_open_file(&world, "no/such.lua", NULL), THRONG_SCENE_ERROR, "no/such.lua");
    assert_fails(throng_open_text(&world, "dots", SCENE, &(ThrongOptions){.threads = -1}), THRONG_WRONG_USE, "threads");
    assert_fails(throng_step(NULL, 1), THRONG_WRONG_USE, "throng_step was given NULL");

    world = open_dots(1, "0");
    size_t count;
    assert_fails(throng_set_param(world, "pase", "1"), THRONG_WRONG_USE, "Did you mean 'pace'?");
    assert_fails(throng_set_param_number(world, "pace", 5), THRONG_WRONG_USE, "from 0 to 4");
    assert_fails(throng_set_param_number(world, "pace", NAN), THRONG_WRONG_USE, "must be");
    assert_fails(throng_read_agents(world, "dots", NULL, &count), THRONG_WRONG_USE, "Did you mean 'dot'?");
    assert_fails(throng_measure(world, "y", &(double){0}), THRONG_WRONG_USE, "no measure 'y'");
    assert_int_equal(throng_add_ball(world, (ThrongVec){NAN, 0}, 1, NULL), THRONG_WRONG_USE);
    assert_int_equal(throng_add_ball(world, (ThrongVec){1, 1}, -1, NULL), THRONG_WRONG_USE);
    assert_int_equal(throng_add_polygon(world, &(ThrongVec){0}, 0, NULL), THRONG_WRONG_USE);
    assert_fails(throng_run_lua(world, "error 'mine'"), THRONG_SCENE_ERROR, "mine");
    assert_ok(throng_set_param(world, "wobble", "-1"));
    assert_fails(throng_step(world, 1), THRONG_SCENE_ERROR, "dots:11: dizzy");
    assert_ok(throng_set_param(world, "wobble", "0"));
    assert_ok(throng_step(world, 2));
    assert_true(mean_x(world) == 2);
    throng_close(world);
    throng_close(NULL);
}

static void keep_line(void *kept, const char *line, size_t size) { snprintf(kept, 32, "%.*s", (int)size, line); }

static void a_host_with_decimal_commas_changes_nothing(void **state) {
    if (!setlocale(LC_NUMERIC, "de_DE")) skip();
    char printed[32] = "", own[32];
    ThrongWorld *world;
    assert_ok(throng_open_text(&world, "dots", SCENE, &(ThrongOptions){.print = keep_line, .print_context = printed}));
    assert_ok(throng_set_param_number(world, "pace", 1.5));
    assert_ok(throng_run_lua(world, "print(params.pace)"));
    throng_close(world);
    snprintf(own, sizeof own, "%g", 1.5);
    setlocale(LC_NUMERIC, "C");
    assert_string_equal(printed, "1.5");
    assert_string_equal(own, "1,5");
}

TEST(limits_can_be_changed) {
    ThrongWorld *world;
    assert_ok(throng_set_limit("--max-agents", DOTS - 1));
    assert_fails(throng_open_text(&world, "dots", SCENE, NULL), THRONG_SCENE_ERROR, "limit of 199");
    assert_ok(throng_set_limit("--max-agents", DOTS));
    assert_ok(throng_open_text(&world, "dots", SCENE, NULL));
    throng_close(world);
    assert_fails(throng_set_limit("--max-agent", 1), THRONG_WRONG_USE, "no limit '--max-agent'");
}

/* The clock is a file that grows by a byte a millisecond, and only when the scene prints. */
static void pass_the_limit(void *clock, const char *line, size_t size) { dprintf(*(int *)clock, "%200s", ""); }

TEST(a_time_limit_ends_an_endless_loop_without_signals) {
    char path[] = "clock-XXXXXX";
    int clock = mkstemp(path);
    assert_true(clock >= 0 && setenv("THRONG_CLOCK", path, 1) == 0);
    alarm(120); /* ends this test if nothing ends the loop */
    ThrongWorld *world;
    assert_ok(throng_set_limit("--timeout", 0.1));
    assert_ok(throng_open_text(
        &world, "loop",
        "local Dot = species 'dot' {} Dot:spawn {}\n"
        "function Dot:step() if world.steps == 1 and not mended then print() repeat until false end end",
        &(ThrongOptions){.print = pass_the_limit, .print_context = &clock}));
    assert_fails(throng_step(world, 2), THRONG_SCENE_ERROR, "loop:2:");
    assert_fails(throng_run_lua(world, "print() repeat until false"), THRONG_SCENE_ERROR, "--timeout");
    assert_ok(throng_run_lua(world, "mended = true"));
    assert_ok(throng_step(world, 2));
    assert_int_equal(throng_state(world).steps, 3);
    throng_close(world);
    assert_ok(throng_set_limit("--timeout", INFINITY));
    alarm(0);
    unsetenv("THRONG_CLOCK");
    close(clock);
    remove(path);

    struct sigaction action;
    assert_int_equal(sigaction(SIGURG, NULL, &action), 0);
    assert_true(action.sa_handler == SIG_DFL);
}

TEST(no_options_is_the_command_lines_seed) {
    ThrongWorld *usual, *first;
    static const char DRAW[] = "species 'dot' {}:spawn {}";
    assert_ok(throng_open_text(&usual, "dot", DRAW, NULL));
    assert_ok(throng_open_text(&first, "dot", DRAW, &(ThrongOptions){.seed = 1}));
    assert_true(hash_and_close(usual) == hash_and_close(first) && throng_default_options().seed == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_are_where_the_rule_takes_them),
        cmocka_unit_test(obstacles_stop_agents_until_removed),
        cmocka_unit_test(worlds_live_side_by_side),
        cmocka_unit_test(agents_take_turns_and_a_host_can_apply_a_rule),
        cmocka_unit_test(errors_are_returned),
        cmocka_unit_test(a_host_with_decimal_commas_changes_nothing),
        cmocka_unit_test(limits_can_be_changed),
        cmocka_unit_test(a_time_limit_ends_an_endless_loop_without_signals),
        cmocka_unit_test(no_options_is_the_command_lines_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
