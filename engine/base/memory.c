#include "base/memory.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_PAGE_SIZE = 64 * 1024, FIRST_CAPACITY = 8 };

struct ArenaPage {
    struct ArenaPage *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static bool too_large(size_t count, size_t size) { return size && count > SIZE_MAX / 4 / size; }
static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

void *memory_new(size_t count, size_t size) { return too_large(count, size) ? NULL : calloc(MAX(count * size, 1), 1); }

void *memory_new_aligned(size_t count, size_t size) {
    if (too_large(count, size)) return NULL;
    size_t bytes = round_up(MAX(count * size, 1), CACHE_LINE);
    void *block = aligned_alloc(CACHE_LINE, bytes);
    return block ? memset(block, 0, bytes) : NULL;
}

void *memory_resize(void *block, size_t count, size_t size) {
    return too_large(count, size) ? NULL : realloc(block, MAX(count * size, 1));
}

char *memory_copy_string(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memory_new(size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void memory_free(void *block) { free(block); }

Status memory_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    size_t grown = MAX(needed, MAX(*capacity + *capacity / 2, FIRST_CAPACITY));
    void *block;
    memcpy(&block, items, sizeof block);
    block = memory_resize(block, grown, size);
    if (!block) return FAIL_NO_MEMORY();
    memcpy(items, &block, sizeof block);
    *capacity = grown;
    return STATUS_OK;
}

void *arena_new(Arena *arena, size_t count, size_t size) {
    if (too_large(count, size)) return NULL;
    size_t bytes = round_up(count * size, alignof(max_align_t));
    if (!arena->page || arena->used + bytes > arena->page->size) {
        size_t room = MAX(bytes, ARENA_PAGE_SIZE);
        struct ArenaPage *page = memory_new(1, sizeof *page + room);
        if (!page) return NULL;
        page->previous = arena->page;
        page->size = room;
        *arena = (Arena){page, 0};
    }
    arena->used += bytes;
    return arena->page->bytes + arena->used - bytes;
}

void arena_free(Arena *arena) {
    while (arena->page) {
        struct ArenaPage *previous = arena->page->previous;
        memory_free(arena->page);
        arena->page = previous;
    }
    arena->used = 0;
}
