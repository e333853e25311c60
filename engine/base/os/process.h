/* Child processes, for work that must be able to hang or crash without taking its parent along.
 * A child is a copy of its parent, so start one only while the parent has a single thread. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

/* One end of the line between a parent and its child. `id` is the child's on the parent's side, and 0 on the other. */
typedef struct {
    int id, line;
} Process;

/* The child runs `work` and ends. It also ends when its parent does. */
Status process_start(Process *child, void (*work)(Process *parent, void *context), void *context);

/* Ends the child if it still runs. Returns the name of the signal that ended it before, or NULL. */
const char *process_end(Process *child);

/* These fail when the other side has gone. The caller frees *message. */
Status process_send(Process *to, const void *message, size_t size);
Status process_receive(Process *from, void **message, size_t *size);

enum { PROCESS_MAX_AWAITED = 256 };

/* The index of one that has sent something or gone, or -1 if none has after that long. */
int process_await(const Process *processes, size_t count, double seconds);

/* Runs this program afresh with these words, up to a NULL, after its name. That is safe with threads too. */
Status process_start_program(Process *child, const char *const *words);

/* What such a child has printed since, without waiting. Returns false once it has ended. */
bool process_listen(Process *child, char *said, size_t size);

/* Zeroed memory that children started later share with their parent. It lasts as long as the process. */
void *process_shared_memory(size_t size);

typedef struct {
    const char *name;
    void *pointer; /* the variable that gets its address */
} LibrarySymbol;

/* Loads a shared library such as libNAME.so.VERSION into this process, for good. */
Status process_load_library(const char *name, int version, const LibrarySymbol *symbols, size_t count);
