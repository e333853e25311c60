#include "base/memory.h"
#include "unit.h"

#include <stdalign.h>
#include <string.h>

static void assert_filled(const unsigned char *bytes, size_t size, unsigned char value) {
    assert_non_null(bytes);
    size_t same = 0;
    while (same < size && bytes[same] == value) same++;
    assert_int_equal(same, size);
}

TEST(new_blocks_are_zeroed_and_aligned) {
    for (size_t count = 0; count < 200; count += 7) {
        unsigned char *plain = memory_new(count, 3), *aligned = memory_new_aligned(count, 3);
        assert_filled(plain, count * 3, 0);
        assert_filled(aligned, count * 3, 0);
        assert_int_equal((uintptr_t)aligned % CACHE_LINE, 0);
        memory_free(memset(plain, 0xff, count * 3));
        memory_free(memset(aligned, 0xff, count * 3));
    }
}

TEST(a_size_that_overflows_is_refused) {
    size_t wraps_to_eight = SIZE_MAX / 8 + 2;
    Arena arena = {0};
    char *held = memory_copy_string("held");
    assert_null(memory_new(wraps_to_eight, 8));
    assert_null(memory_new_aligned(wraps_to_eight, 8));
    assert_null(memory_new_aligned(SIZE_MAX, 1));
    assert_null(arena_new(&arena, wraps_to_eight, 8));
    assert_null(memory_resize(held, wraps_to_eight, 8));
    assert_string_equal(held, "held");
    memory_free(held);
}

TEST(an_array_keeps_its_items_as_it_grows_or_fails_to) {
    ARRAY(size_t) squares = {0};
    int moves = 0;
    for (size_t i = 0; i < 10000; i++) {
        moves += squares.count == squares.capacity;
        assert_int_equal(ARRAY_PUSH(squares, i * i), STATUS_OK);
    }
    assert_in_range(moves, 1, 30);
    assert_int_equal(ARRAY_RESERVE(squares, SIZE_MAX / 2), STATUS_NO_MEMORY);
    assert_true(diagnostic_is(status_diagnostic(), "limit/memory"));
    assert_int_equal(squares.count, 10000);
    for (size_t i = 0; i < squares.count; i++) assert_int_equal(squares.items[i], i * i);
    ARRAY_FREE(squares);
    assert_true(!squares.items && !squares.count && !squares.capacity);
}

static size_t block_size(size_t n) { return n % 50 == 49 ? 100000 : n * n % 997; }

TEST(blocks_of_an_arena_never_overlap) {
    enum { BLOCKS = 250 };
    Arena arena = {0};
    for (int round = 0; round < 2; round++) {
        unsigned char *blocks[BLOCKS];
        for (size_t i = 0; i < BLOCKS; i++) {
            blocks[i] = arena_new(&arena, block_size(i), 1);
            assert_filled(blocks[i], block_size(i), 0);
            assert_int_equal((uintptr_t)blocks[i] % alignof(max_align_t), 0);
            memset(blocks[i], (int)i, block_size(i));
        }
        for (size_t i = 0; i < BLOCKS; i++) assert_filled(blocks[i], block_size(i), (unsigned char)i);
        arena_free(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(new_blocks_are_zeroed_and_aligned),
        cmocka_unit_test(a_size_that_overflows_is_refused),
        cmocka_unit_test(an_array_keeps_its_items_as_it_grows_or_fails_to),
        cmocka_unit_test(blocks_of_an_arena_never_overlap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
