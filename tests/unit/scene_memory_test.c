/* A scene's memory: running out of it at any point, and not growing without cause. */
#include "client.h"

#include <stdlib.h>

#define SOURCE(text) (&(SceneSource){"small.lua", text, sizeof(text) - 1})

static const SceneOptions OPTIONS = {.seed = 1, .threads = 1};

static const char SMALL[] =
    "world { size = vec(8, 8) }\n"
    "param 'sight' { default = 2 }\n"
    "local Ant = species 'ant' { solid = true, vars = { seen = 0, friend = false, mood = 'calm' } }\n"
    "local scent = field 'scent' { cell = 2, diffuse = 1 }\n"
    "obstacle { center = vec(4, 4), radius = 1 }\n"
    "function scene.setup() for _ = 1, 5 do Ant:spawn { speed = 1 } end end\n"
    "local function breed(ant) ant:die() Ant:spawn { mood = 'new' .. ant.id } end\n"
    "function Ant:step()\n"
    "  local seen = {}\n"
    "  for other in self:neighbors(params.sight) do seen[#seen + 1] = other.id end\n"
    "  self.seen, self.friend = #seen, self:nearest(9)\n"
    "  scent:add(self.pos, 1)\n"
    "  if self.id == 2 then self:later(breed) end\n"
    "end\n"
    "function scene.update()\n"
    "  local names = {}\n"
    "  for name in pairs { a = 1, b = 2, c = 3 } do names[#names + 1] = name end\n"
    "  table.sort(names)\n"
    "  pcall(coroutine.wrap(function() for ant in Ant:all() do ant.mood = tostring(load 'return 1') end end))\n"
    "end\n"
    "measure('seen', function() return Ant:sum 'seen' + scent:sum() end)\n";

/* Lua collects its garbage and asks once more, so only two refusals in a row make it fail. */
static struct { size_t asked, first, last; } refusals;

static bool refuse(void) { return ++refusals.asked >= refusals.first && refusals.asked <= refusals.last; }

static Status play(Scene *scene, uint64_t *hash) {
    for (int step = 0; step < 2; step++) TRY(scene_step(scene));
    TRY(scene_measure(scene, 0, &(double){0}));
    return scene_hash(scene, hash);
}

static Status small_run(uint64_t *hash) {
    Scene *scene;
    TRY(scene_open(&scene, SOURCE(SMALL), &OPTIONS));
    Status status = play(scene, hash);
    scene_close(scene);
    return status;
}

TEST(each_allocation_of_a_run_may_fail) {
    uint64_t expected = 0, hash = 0;
    size_t before = memory_in_use(), failures = 0;
    memory_set_veto(refuse);
    assert_int_equal(small_run(&expected), STATUS_OK);
    size_t count = refusals.asked;
    for (size_t n = 1; n <= count; n++) {
        refusals.asked = 0;
        refusals.first = n;
        refusals.last = n + 1;
        Status status = small_run(&hash);
        failures += status != STATUS_OK;
        if (status == STATUS_OK ? hash != expected : !strstr(status_message(), "not enough memory"))
            fail_msg("allocation %zu of %zu: status %d, %s", n, count, status, status_message());
        if (memory_in_use() != before) fail_msg("allocation %zu of %zu leaks", n, count);
    }
    memory_set_veto(NULL);
    print_message("%zu allocations, %zu failures\n", count, failures);
    assert_true(failures > count * 9 / 10);
}

/* Lua's memory is claimed ahead, in pieces, so the process's count is only this exact. */
enum { CLAIMED_AHEAD = 128 << 10 };

/* Caches fill and are swept, so the peaks of two equal stretches are compared. A turn gives the exact size of what Lua
 * holds, or 0. */
static void assert_flat(size_t (*turn)(void *context, int number), void *context, int turns) {
    size_t all[4] = {0}, lua[4] = {0};
    for (int number = 0; number < turns; number++) {
        size_t held = turn(context, number), quarter = (size_t)(number * 4 / turns);
        lua[quarter] = MAX(lua[quarter], held);
        all[quarter] = MAX(all[quarter], memory_in_use());
    }
    print_message("peaks of the second and last quarter: %zu and %zu bytes, Lua's %zu and %zu\n", all[1], all[3],
                  lua[1], lua[3]);
    assert_true(all[3] <= all[1] + all[1] / 10 + CLAIMED_AHEAD);
    assert_true(lua[3] <= lua[1] + lua[1] / 10);
}

static size_t take_step(void *scene, int number) {
    assert_int_equal(scene_step(scene), STATUS_OK);
    return 0;
}

TEST(a_million_births_and_deaths_leave_memory_flat) {
    static const char MAYFLIES[] =
        "local Fly = species 'fly' { vars = { name = '', eggs = {}, mother = false } }\n"
        "local function lay(fly) Fly:spawn { name = 'fly' .. fly.id, mother = fly } fly:die() end\n"
        "function scene.setup() for _ = 1, 1000 do Fly:spawn {} end end\n"
        "function Fly:step() self:later(lay) end\n";
    Scene *scene;
    assert_int_equal(scene_open(&scene, SOURCE(MAYFLIES), &OPTIONS), STATUS_OK);
    int steps = test_size(1000, 200);
    assert_flat(take_step, scene, steps);
    assert_int_equal(scene_world(scene)->last_id, 1000 + 1000 * steps);
    assert_int_equal(world_population(scene_world(scene)), 1000);
    scene_close(scene);
}

static const char DOTS[] = "local Dot = species 'dot' { vars = { n = 0 } }\n"
                           "function scene.setup() for _ = 1, 10 do Dot:spawn {} end end\n"
                           "function Dot:step() self.n = %d end\n"
                           "measure('n', function() return Dot:mean 'n' end)\n";

/* Without its garbage, a leak of 100 bytes in each reload shows. */
static size_t reload_twenty_edits(void *client, int number) {
    for (int edit = number * 20; edit < number * 20 + 20; edit++) {
        char text[512];
        snprintf(text, sizeof text, DOTS, edit);
        apply(client, (Command){COMMAND_RELOAD, .name = "scene.lua", .text = text});
        step(client, 1);
    }
    assert_no_fault(client);
    size_t held = strtoul(ask(client, "collectgarbage() + collectgarbage 'count' * 1024 // 1 | 0") + 1, NULL, 10);
    assert_true(held > 100000);
    return held;
}

TEST(a_thousand_reloads_leave_memory_flat) {
    size_t before = memory_in_use();
    char text[512];
    snprintf(text, sizeof text, DOTS, -1);
    Client client;
    open_scene(&client, text);
    assert_flat(reload_twenty_edits, &client, 50);
    assert_int_equal(client.frame->steps, 1000);
    assert_string_equal(ask(&client, "Dot:sum 'n' == 9990"), "rtrue");
    close_scene(&client);
    assert_int_equal(memory_in_use(), before);
}

int main(int count, char **words) {
    if (count > 1) cmocka_set_test_filter(words[1]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_allocation_of_a_run_may_fail),
        cmocka_unit_test(a_million_births_and_deaths_leave_memory_flat),
        cmocka_unit_test(a_thousand_reloads_leave_memory_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
