/* What the engine needs from the operating system. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* Seconds on a clock that never goes back. */
double system_seconds(void);

/* How many cores this process may use. */
int system_cores(void);

/* The caller frees *data, which has a zero byte after its *size bytes. */
Status system_read_file(const char *path, char **data, size_t *size);

bool system_is_terminal(FILE *file);

enum { EXIT_INTERRUPTED = 130 };

/* From now on Ctrl-C only sets a flag. If it comes again, or goes unheeded for two seconds, the process ends. */
void system_catch_interrupt(void);
bool system_interrupted(void);

typedef struct Thread Thread;

/* Threads get a stack deep enough for Lua on every platform. */
Status thread_start(Thread **thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);
