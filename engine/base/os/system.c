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

/* Whoever presses Ctrl-C is waiting. A batch system gives half a minute, of which a slow step may have most. */
enum { CTRL_C_GRACE = 1, TERMINATION_GRACE = 20, ALARM_AFTER_GRACE = 2, SIGNAL_STATUS = 128 };

static atomic_int interrupt; /* the first signal */
static atomic_bool interrupt_held;

static unsigned grace(void) { return interrupt == SIGINT ? CTRL_C_GRACE : TERMINATION_GRACE; }

/* Programs such as timeout send their signal twice, so only a second Ctrl-C means "now". */
static void on_interrupt(int signal_number) {
    int none = 0;
    bool first = atomic_compare_exchange_strong(&interrupt, &none, signal_number);
    if (signal_number == SIGALRM || (!first && signal_number == SIGINT)) _exit(SIGNAL_STATUS + interrupt);
    if (first && !interrupt_held) alarm(grace() + ALARM_AFTER_GRACE);
}

static void catch_signal(int signal_number) {
    sigaction(signal_number, &(struct sigaction){.sa_handler = on_interrupt, .sa_flags = SA_RESTART}, NULL);
}

void system_catch_interrupt(void) {
    catch_signal(SIGINT);
    catch_signal(SIGALRM);
}

void system_catch_termination(void) {
    struct sigaction hangup;
    bool under_nohup = sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler == SIG_IGN;
    if (!under_nohup) catch_signal(SIGHUP);
    catch_signal(SIGTERM);
    catch_signal(SIGXCPU);
    signal(SIGPIPE, SIG_IGN);
}

void system_survive_size_limit(void) { signal(SIGXFSZ, SIG_IGN); }

void system_hold_interrupt(bool hold) {
    interrupt_held = hold;
    if (interrupt) alarm(hold ? 0 : grace() + ALARM_AFTER_GRACE);
}

double system_interrupt_grace(void) { return interrupt && !interrupt_held ? (double)grace() : INFINITY; }
int system_interrupt_status(void) { return interrupt ? SIGNAL_STATUS + interrupt : 0; }
bool system_interrupted(void) { return interrupt != 0; }

static locale_t c_locale;

static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

void *system_use_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

void system_restore_locale(void *previous) { uselocale(previous); }
