#define _GNU_SOURCE
#include "base/os/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

Status file_check_plain(const char *path) {
    struct stat found;
    if (stat(path, &found) != 0 || S_ISREG(found.st_mode)) return STATUS_OK;
    return FAIL(STATUS_ERROR, "%s: this is %s, not a file.", path,
                S_ISDIR(found.st_mode) ? "a folder" : "a device or pipe");
}

FILE *file_open_to_update(const char *path) {
    int handle = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    FILE *file = handle < 0 ? NULL : fdopen(handle, "r+b");
    if (handle >= 0 && !file) close(handle);
    return file;
}

/* Some cluster file systems have no locks, and must still be usable. */
bool file_lock(FILE *file) {
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    return fcntl(fileno(file), F_SETLK, &whole) == 0 || (errno != EACCES && errno != EAGAIN);
}

bool file_empty(FILE *file) { return ftruncate(fileno(file), 0) == 0; }

Status file_make_folder(const char *path) {
    if (mkdir(path, 0777) == 0 || errno == EEXIST) return STATUS_OK;
    return FAIL(STATUS_ERROR, "%s: cannot make this folder: %s", path, strerror(errno));
}
