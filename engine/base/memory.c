#include "base/memory.h"

#include "base/limits.h"
#include "base/os/system.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { ARENA_PAGE_SIZE = 64 * 1024, FIRST_CAPACITY = 8 };

struct ArenaPage {
    struct ArenaPage *previous;
    size_t size;
    alignas(max_align_t) char bytes[];
};

static atomic_size_t in_use;
static bool (*veto)(void);
static _Thread_local bool exempt;

/* Why the latest refusal was made. One thread may be refused and another report it, after more has been granted. */
static atomic_bool past_limit;

size_t memory_in_use(void) { return in_use; }
void memory_release(size_t size) { in_use -= size; }
void memory_exempt_thread(void) { exempt = true; }
void memory_set_veto(bool (*asked)(void)) { veto = asked; }
bool memory_vetoed(void) { return veto && veto(); }

static bool fits(double size) {
    if (exempt || (double)in_use + size <= limit_of(LIMIT_MEMORY)) return true;
    past_limit = true;
    return false;
}

void memory_note_exhausted(void) { past_limit = false; }

bool memory_claim(size_t size) {
    if (!fits((double)size)) return false;
    in_use += size;
    return true;
}

void status_set_no_memory(void) {
    const LimitInfo *info = &LIMITS[LIMIT_MEMORY];
    if (past_limit)
        limit_passed(LIMIT_MEMORY);
    else
        status_set_coded(MESSAGE("limit/computer-memory", limit_of(LIMIT_MEMORY) / info->unit, info->flag));
}

static bool too_large(size_t count, size_t size) { return size && count > SIZE_MAX / 4 / size; }
static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static bool may_take(size_t count, size_t size, size_t held) {
    double more = (double)count * (double)size - (double)held;
    if (more > 0 && !fits(more)) return false;
    if (!too_large(count, size) && !memory_vetoed()) return true;
    memory_note_exhausted();
    return false;
}

static void *counted(void *block) {
    if (!block) memory_note_exhausted();
    in_use += system_block_size(block);
    return block;
}

void *memory_new(size_t count, size_t size) {
    return may_take(count, size, 0) ? counted(calloc(MAX(count * size, 1), 1)) : NULL;
}

void *memory_new_aligned(size_t count, size_t size) {
    if (!may_take(count, size, 0)) return NULL;
    size_t bytes = round_up(MAX(count * size, 1), CACHE_LINE);
    void *block = counted(aligned_alloc(CACHE_LINE, bytes));
    return block ? memset(block, 0, bytes) : NULL;
}

void *memory_resize(void *block, size_t count, size_t size) {
    size_t held = system_block_size(block);
    void *resized = may_take(count, size, held) ? counted(realloc(block, MAX(count * size, 1))) : NULL;
    if (resized) memory_release(held);
    return resized;
}

char *memory_copy_string(const char *text) {
    size_t size = strlen(text) + 1;
    char *copy = memory_new(size, 1);
    return copy ? memcpy(copy, text, size) : NULL;
}

void memory_free(void *block) {
    memory_release(system_block_size(block));
    free(block);
}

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
    if (too_large(count, size) && !may_take(count, size, 0)) return NULL;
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
