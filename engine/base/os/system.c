#define _GNU_SOURCE
#include "base/os/system.h"

#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#ifdef __APPLE__
#include <malloc/malloc.h>
#define malloc_usable_size malloc_size
#else
#include <malloc.h>
#endif

enum { READ_SIZE = 1 << 16 };

double system_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int system_cores(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return (int)MAX(online, 1);
}

static Status read_all(FILE *file, double most, char **data, size_t *size) {
    size_t capacity = 0;
    do {
        if (*size + READ_SIZE >= capacity) TRY(memory_grow(data, &capacity, *size + READ_SIZE + 1, 1));
        *size += fread(*data + *size, 1, READ_SIZE, file);
        if (ferror(file)) return FAIL(STATUS_ERROR, "%s", strerror(errno));
    } while (!feof(file) && (double)*size <= most);
    (*data)[*size] = '\0';
    return STATUS_OK;
}

Status system_read_start(const char *path, double most, char **data, size_t *size) {
    *data = NULL;
    *size = 0;
    FILE *file = fopen(path, "rb");
    Status status = file ? read_all(file, most, data, size) : FAIL(STATUS_ERROR, "%s", strerror(errno));
    if (file) fclose(file);
    if (status == STATUS_OK) return status;
    memory_free(*data);
    *data = NULL;
    return status;
}

Status system_read_file(const char *path, char **data, size_t *size) {
    Status status = system_read_start(path, INFINITY, data, size);
    return status == STATUS_OK ? status : FAIL(status, "%s: cannot read this file: %s", path, status_message());
}

bool system_real_path(const char *path, char real[PATH_SIZE]) {
    _Static_assert(PATH_SIZE >= PATH_MAX, "realpath needs this much room");
    return realpath(path, real) != NULL;
}

bool system_is_file(const char *path) {
    struct stat about;
    return stat(path, &about) == 0 && S_ISREG(about.st_mode);
}

size_t system_block_size(void *block) { return block ? malloc_usable_size(block) : 0; }

bool system_is_terminal(FILE *file) { return isatty(fileno(file)); }

static atomic_bool interrupted;

static void on_interrupt(int signal_number) {
    if (atomic_exchange(&interrupted, true)) _exit(EXIT_INTERRUPTED);
    alarm(3);
}

void system_catch_interrupt(void) {
    struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGALRM, &action, NULL);
}

bool system_interrupted(void) { return interrupted; }

static locale_t c_locale;

static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

void *system_use_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

void system_restore_locale(void *previous) { uselocale(previous); }
