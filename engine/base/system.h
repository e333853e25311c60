/* What the engine needs from the operating system. */
#pragma once
#include "base/status.h"

#include <stddef.h>

/* Seconds on a clock that never goes back. */
double system_seconds(void);

/* How many cores this process may use. */
int system_cores(void);

/* The caller frees *data, which has a zero byte after its *size bytes. */
Status system_read_file(const char *path, char **data, size_t *size);

typedef struct Thread Thread;

/* Threads get a stack deep enough for Lua on every platform. */
Status thread_start(Thread **thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);
