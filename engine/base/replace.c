#define _GNU_SOURCE
#include "base/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_DRAFTS = 1000 };

/* The functions below return false and leave the reason in errno. */

static bool write_all(int file, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(file, data, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}

static bool close_after(int file, bool succeeded) {
    int reason = errno;
    bool closed = close(file) == 0;
    if (!succeeded) errno = reason;
    return succeeded && closed;
}

/* Beside the target, because renaming is atomic only within one file system. */
static int open_draft(const char *target, char draft[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    int folder = slash ? (int)(slash - target) + 1 : 0, file = -1;
    errno = EEXIST;
    for (int n = 0; n < MOST_DRAFTS && file < 0 && errno == EEXIST; n++) {
        errno = ENAMETOOLONG;
        if (snprintf(draft, PATH_MAX, "%.*s.throng-%d.part", folder, target, n) < PATH_MAX)
            file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return file;
}

static bool write_in_place(const char *path, const void *data, size_t size) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && close_after(file, write_all(file, data, size));
}

static bool replace(const char *path, const void *data, size_t size, bool rehearsal) {
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && access(path, W_OK) != 0)) return false;
    if (exists && !S_ISREG(old.st_mode))
        return (rehearsal && !S_ISDIR(old.st_mode)) || write_in_place(path, data, size);

    char resolved[PATH_MAX], draft[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    int file = open_draft(target, draft);
    if (file < 0) return false;
    if (exists) fchmod(file, old.st_mode & 0777);
    bool done = close_after(file, rehearsal || (write_all(file, data, size) && fsync(file) == 0));
    if (done && !rehearsal && rename(draft, target) == 0) return true;
    int reason = errno;
    unlink(draft);
    errno = reason;
    return done && rehearsal;
}

static Status outcome(bool succeeded, const char *path) {
    return succeeded ? STATUS_OK : FAIL(STATUS_ERROR, "%s: cannot write this file: %s", path, strerror(errno));
}

Status replace_file(const char *path, const void *data, size_t size) {
    return outcome(replace(path, data, size, false), path);
}

Status replace_file_check(const char *path) { return outcome(replace(path, NULL, 0, true), path); }
