#define _GNU_SOURCE
#include "base/os/process.h"

#include "base/memory.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#elif defined __APPLE__
#include <mach-o/dyld.h>
#endif

static void end_with_parent(pid_t parent) {
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent) _exit(0);
}

Status process_start(Process *child, void (*work)(Process *parent, void *context), void *context) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return FAIL(STATUS_ERROR, "cannot start a process: %s", strerror(errno));
    fflush(NULL);
    pid_t parent = getpid(), id = fork();
    if (id == 0) {
        close(ends[0]);
        end_with_parent(parent);
        signal(SIGINT, SIG_IGN); /* Ctrl-C reaches the whole family, and is the parent's to answer. */
        work(&(Process){0, ends[1]}, context);
        _exit(0);
    }
    Status status = id > 0 ? STATUS_OK : FAIL(STATUS_ERROR, "cannot start a process: %s", strerror(errno));
    close(ends[1]);
    if (status != STATUS_OK) close(ends[0]);
    if (status == STATUS_OK) *child = (Process){id, ends[0]};
    return status;
}

const char *process_end(Process *child) {
    if (!child->id) return NULL;
    kill(child->id, SIGKILL);
    int ending = 0;
    while (waitpid(child->id, &ending, 0) < 0 && errno == EINTR) continue;
    close(child->line);
    *child = (Process){0, -1};
    return WIFSIGNALED(ending) ? strsignal(WTERMSIG(ending)) : NULL;
}

static Status move_bytes(const Process *other, char *bytes, size_t size, bool sending) {
    while (size) {
        ssize_t moved = sending ? send(other->line, bytes, size, MSG_NOSIGNAL) : recv(other->line, bytes, size, 0);
        if (moved < 0 && errno == EINTR) continue;
        if (moved <= 0) return FAIL(STATUS_ERROR, "a working process has ended unexpectedly.");
        bytes += moved;
        size -= (size_t)moved;
    }
    return STATUS_OK;
}

Status process_send(Process *to, const void *message, size_t size) {
    TRY(move_bytes(to, (char *)&size, sizeof size, true));
    return move_bytes(to, (char *)message, size, true);
}

Status process_receive(Process *from, void **message, size_t *size) {
    *message = NULL;
    TRY(move_bytes(from, (char *)size, sizeof *size, false));
    char *bytes = memory_new(*size, 1);
    Status status = bytes ? move_bytes(from, bytes, *size, false) : FAIL_NO_MEMORY();
    if (status == STATUS_OK) *message = bytes;
    if (status != STATUS_OK) memory_free(bytes);
    return status;
}

int process_await(const Process *processes, size_t count, double seconds) {
    struct pollfd lines[PROCESS_MAX_AWAITED];
    for (size_t i = 0; i < count; i++) lines[i] = (struct pollfd){.fd = processes[i].line, .events = POLLIN};
    if (poll(lines, count, (int)(seconds * 1e3)) <= 0) return -1;
    for (size_t i = 0; i < count; i++)
        if (lines[i].revents) return (int)i;
    return -1;
}

void *process_shared_memory(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

Status process_load_library(const char *name, int version, const LibrarySymbol *symbols, size_t count) {
    char file[256];
#ifdef __APPLE__
    snprintf(file, sizeof file, "lib%s.%d.dylib", name, version);
#else
    snprintf(file, sizeof file, "lib%s.so.%d", name, version);
#endif
    void *library = dlopen(file, RTLD_NOW | RTLD_GLOBAL); /* global, for the sake of its own plug-ins */
    if (!library) return FAIL(STATUS_ERROR, "%s", dlerror());
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address) return FAIL(STATUS_ERROR, "%s has no %s", file, symbols[i].name);
        memcpy(symbols[i].pointer, &address, sizeof address);
    }
    return STATUS_OK;
}

static bool own_path(char path[PATH_MAX]) {
#ifdef __APPLE__
    return _NSGetExecutablePath(path, &(uint32_t){PATH_MAX}) == 0;
#else
    return realpath("/proc/self/exe", path) != NULL;
#endif
}

Status process_start_program(Process *child, const char *const *words) {
    char path[PATH_MAX];
    size_t count = 0;
    while (words[count]) count++;
    const char **all = memory_new(count + 2, sizeof *all);
    if (!all) return FAIL_NO_MEMORY();
    all[0] = path;
    memcpy(all + 1, words, count * sizeof *words);
    int ends[2];
    pid_t parent = getpid(), id = -1;
    bool connected = own_path(path) && pipe(ends) == 0;
    if (connected) id = fork();
    if (id == 0) {
        end_with_parent(parent);
        dup2(ends[1], STDOUT_FILENO);
        dup2(ends[1], STDERR_FILENO);
        execv(path, (char *const *)all);
        _exit(1);
    }
    Status status = id > 0 ? STATUS_OK : FAIL(STATUS_ERROR, "cannot start a process: %s", strerror(errno));
    if (connected) close(ends[1]);
    if (connected && id < 0) close(ends[0]);
    if (id > 0) *child = (Process){id, ends[0]};
    memory_free(all);
    return status;
}

bool process_listen(Process *child, char *said, size_t size) {
    said[0] = '\0';
    if (!child->id || process_await(child, 1, 0) < 0) return child->id;
    ssize_t got = read(child->line, said, size - 1);
    said[MAX(got, 0)] = '\0';
    if (got == 0) process_end(child);
    return child->id;
}
