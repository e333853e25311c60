/* All of the engine's memory comes from here. On failure, what the caller held stays valid. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

enum { CACHE_LINE = 64 };

/* Zeroed. These return NULL when there is no memory. */
void *memory_new(size_t count, size_t size);
void *memory_new_aligned(size_t count, size_t size); /* on a cache line; cannot be resized */
void *memory_resize(void *block, size_t count, size_t size);
char *memory_copy_string(const char *text);
void memory_free(void *block);

/* What the process holds, as counted against the limit (limits.h). Lua's allocator claims its share itself. */
size_t memory_in_use(void);
bool memory_claim(size_t size);
void memory_release(size_t size);
void memory_note_exhausted(void); /* the system has refused what the limit allowed */

/* From now on the limit refuses this thread nothing, so a window lives on when its scene has taken everything. */
void memory_exempt_thread(void);

/* For testing the paths of failure: while `veto` is set, it is asked before each allocation. */
void memory_set_veto(bool (*veto)(void));
bool memory_vetoed(void);

/* A growable array. All zeros is an empty one. */
#define ARRAY(Type)                                                                                                    \
    struct {                                                                                                           \
        Type *items;                                                                                                   \
        size_t count, capacity;                                                                                        \
    }

/* `items` is the address of the array's pointer. */
Status memory_grow(void *items, size_t *capacity, size_t needed, size_t size);

#define ARRAY_RESERVE(array, needed)                                                                                   \
    ((needed) <= (array).capacity ? STATUS_OK                                                                          \
                                  : memory_grow(&(array).items, &(array).capacity, (needed), sizeof *(array).items))
#define ARRAY_PUSH(array, ...)                                                                                         \
    (ARRAY_RESERVE(array, (array).count + 1) != STATUS_OK                                                              \
         ? STATUS_NO_MEMORY                                                                                            \
         : ((array).items[(array).count] = (__VA_ARGS__), (array).count++, STATUS_OK))
#define ARRAY_FREE(array) (memory_free((array).items), (array).items = NULL, (array).count = (array).capacity = 0)

/* Many small blocks that are freed together. All zeros is an empty one. */
typedef struct {
    struct ArenaPage *page;
    size_t used;
} Arena;

void *arena_new(Arena *arena, size_t count, size_t size); /* zeroed; NULL when there is no memory */
void arena_free(Arena *arena);
