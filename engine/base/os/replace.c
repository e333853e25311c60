#define _GNU_SOURCE
#include "base/os/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DRAFTS = 1000 };

/* The functions below return false and leave the reason in errno. */

typedef struct {
    FileWriter *write; /* NULL in a rehearsal */
    void *context;
    Status status;
} Contents;

/* Closes the file. */
static bool fill(int handle, Contents *contents, bool lasting) {
    FILE *file = fdopen(handle, "wb");
    if (file && contents->write) contents->status = contents->write(file, contents->context);
    bool filled =
        file && contents->status == STATUS_OK && fflush(file) == 0 && !ferror(file) && (!lasting || fsync(handle) == 0);
    int reason = errno;
    bool closed = (file ? fclose(file) : close(handle)) == 0;
    if (!filled) errno = reason;
    return filled && closed;
}

/* Beside the target, because renaming is atomic only within one file system. */
static int open_draft(const char *target, char draft[PATH_MAX]) {
    const char *slash = strrchr(target, '/');
    int folder = slash ? (int)(slash - target) + 1 : 0, file = -1;
    errno = EEXIST;
    for (int n = 0; n < MAX_DRAFTS && file < 0 && errno == EEXIST; n++) {
        errno = ENAMETOOLONG;
        if (snprintf(draft, PATH_MAX, "%.*s.throng-%d.part", folder, target, n) < PATH_MAX)
            file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    }
    return file;
}

static bool write_in_place(const char *path, Contents *contents) {
    int file = open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && fill(file, contents, false);
}

static bool replace(const char *path, Contents *contents) {
    bool rehearsal = !contents->write;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists && access(path, W_OK) != 0)) return false;
    if (exists && !S_ISREG(old.st_mode)) return (rehearsal && !S_ISDIR(old.st_mode)) || write_in_place(path, contents);

    char resolved[PATH_MAX], draft[PATH_MAX];
    const char *target = realpath(path, resolved) ? resolved : path;
    int file = open_draft(target, draft);
    if (file < 0) return false;
    if (exists) fchmod(file, old.st_mode & 0777);
    bool done = fill(file, contents, !rehearsal);
    if (done && !rehearsal && rename(draft, target) == 0) return true;
    int reason = errno;
    unlink(draft);
    errno = reason;
    return done && rehearsal;
}

Status replace_file_with(const char *path, FileWriter *write, void *context) {
    Contents contents = {write, context, STATUS_OK};
    if (replace(path, &contents) || contents.status != STATUS_OK) return contents.status;
    return FAIL(STATUS_ERROR, "%s: cannot write this file: %s", path, strerror(errno));
}

typedef struct {
    const void *data;
    size_t size;
} Block;

static Status write_block(FILE *file, void *context) {
    const Block *block = context;
    if (block->size) fwrite(block->data, 1, block->size, file);
    return STATUS_OK;
}

Status replace_file(const char *path, const void *data, size_t size) {
    return replace_file_with(path, write_block, &(Block){data, size});
}

Status replace_file_check(const char *path) { return replace_file_with(path, NULL, NULL); }
