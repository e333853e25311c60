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

/* The same, but it stops soon after `most` bytes, and its message has no path. */
Status system_read_start(const char *path, double most, char **data, size_t *size);

enum { PATH_SIZE = 4096 };

/* The absolute path, with no link or ".." left in it. Returns false if nothing is there. */
bool system_real_path(const char *path, char real[PATH_SIZE]);

/* Whether it is an ordinary file, and not a folder, pipe or device. */
bool system_is_file(const char *path);

/* How much memory a block from malloc takes; 0 for NULL. */
size_t system_block_size(void *block);

bool system_is_terminal(FILE *file);

enum { EXIT_INTERRUPTED = 130 };

/* From now on Ctrl-C only sets a flag. If it comes again, or goes unheeded for some seconds, the process ends. */
void system_catch_interrupt(void);

/* So do SIGTERM, SIGHUP and the limit on processor time, and a closed pipe is an error of the write. */
void system_catch_termination(void);

/* So is passing the limit on a file's size. */
void system_survive_size_limit(void);

/* While it is held, only a second Ctrl-C ends the process. */
void system_hold_interrupt(bool hold);

/* Seconds that the work in hand may still take after an interrupt. Infinite without one, or while it is held. */
double system_interrupt_grace(void);

/* 128 and the signal's number, as a shell gives it, or 0. */
int system_interrupt_status(void);
bool system_interrupted(void);

/* Between these two, the calling thread reads and writes numbers with a point, whatever locale the process has set. */
void *system_use_c_locale(void);
void system_restore_locale(void *previous);
