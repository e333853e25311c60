/* Running out of memory at any point of saving or loading. */
#include "script/snapshot/snapshot.h"
#include "unit.h"

#include <string.h>

#define SOURCE(text) (&(SceneSource){"small.lua", text, sizeof(text) - 1})

static const SceneOptions OPTIONS = {.seed = 1, .threads = 1};

static const char SMALL[] = "world { size = vec(8, 8) }\n"
                            "local Ant, scent = species 'ant' { vars = { friend = false } }, field 'scent' {}\n"
                            "obstacle { polygon = { vec(1, 1), vec(3, 1), vec(2, 2) } }\n"
                            "local visits = setmetatable({ [Ant:spawn { friend = Ant:spawn {} }] = 0 }, {})\n"
                            "function Ant:step() scent:add(self.pos, visits[self] or 2) end\n";

/* Lua collects its garbage and asks once more, so two in a row are refused. */
static size_t asked, refused_from;

static bool refuse(void) { return ++asked - refused_from < 2 && refused_from; }

static void refuse_from(size_t allocation) {
    asked = 0;
    refused_from = allocation;
    memory_set_veto(refuse);
}

static uint64_t hash_after_a_step(Scene *scene) {
    uint64_t hash;
    memory_set_veto(NULL);
    assert_int_equal(scene_step(scene), STATUS_OK);
    assert_int_equal(scene_hash(scene, &hash), STATUS_OK);
    scene_close(scene);
    return hash;
}

static Scene *open_small(void) {
    Scene *scene;
    assert_int_equal(scene_open(&scene, SOURCE(SMALL), &OPTIONS), STATUS_OK);
    return scene;
}

static Status restore(Scene **scene, const Bytes *saved) {
    return scene_restore(scene, &(SceneSource){"small.throng", saved->items, saved->count}, (Restoring){0}, &OPTIONS);
}

static void assert_for_want_of_memory(size_t allocation) {
    if (!strstr(status_message(), "not enough memory")) fail_msg("allocation %zu: %s", allocation, status_message());
}

TEST(a_save_that_fails_leaves_the_scene_as_it_was) {
    size_t before = memory_in_use(), allocation = 0, failures = 0;
    uint64_t expected = hash_after_a_step(open_small());
    Scene *scene = open_small(), *again;
    for (bool was_refused = true; was_refused;) {
        Bytes saved;
        refuse_from(++allocation);
        Status status = scene_save(scene, &saved);
        memory_set_veto(NULL);
        was_refused = asked >= allocation;
        if (status != STATUS_OK) {
            assert_for_want_of_memory(allocation);
            failures++;
            continue;
        }
        assert_int_equal(restore(&again, &saved), STATUS_OK);
        assert_int_equal(hash_after_a_step(again), expected);
        ARRAY_FREE(saved);
    }
    assert_true(failures > 50);
    assert_int_equal(hash_after_a_step(scene), expected);
    assert_int_equal(memory_in_use(), before);
}

TEST(a_load_that_fails_leaks_nothing) {
    Scene *scene;
    refuse_from(0);
    assert_int_equal(scene_open(&scene, SOURCE(""), &OPTIONS), STATUS_OK);
    /* The allocations before this one open the libraries, as in every scene. */
    size_t allocation = asked - 50, failures = 0;
    scene_close(scene);
    Bytes saved;
    assert_int_equal(scene_save(scene = open_small(), &saved), STATUS_OK);
    uint64_t expected = hash_after_a_step(scene);
    for (size_t before = memory_in_use(), was_refused = true; was_refused;) {
        refuse_from(++allocation);
        Status status = restore(&scene, &saved);
        was_refused = asked >= allocation;
        failures += status != STATUS_OK;
        if (status == STATUS_OK)
            assert_int_equal(hash_after_a_step(scene), expected);
        else
            assert_for_want_of_memory(allocation);
        assert_int_equal(memory_in_use(), before);
    }
    assert_true(failures > 100);
    ARRAY_FREE(saved);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_save_that_fails_leaves_the_scene_as_it_was),
        cmocka_unit_test(a_load_that_fails_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
