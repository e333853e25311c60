#define _GNU_SOURCE
#include "base/os/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

Status file_cannot_write(const char *path) {
    return FAIL(STATUS_ERROR, "%s: cannot write this file: %s", path, strerror(errno));
}

static char *last_part(char *path) {
    char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool file_follow_links(const char *path, char target[PATH_SIZE]) {
    errno = ENAMETOOLONG;
    if (snprintf(target, PATH_SIZE, "%s", path) >= PATH_SIZE) return false;
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[PATH_SIZE];
        ssize_t size = readlink(target, next, sizeof next);
        if (size <= 0) return true;
        char *place = next[0] == '/' ? target : last_part(target);
        errno = ENAMETOOLONG;
        if (place - target + size >= PATH_SIZE) return false;
        memcpy(place, next, (size_t)size);
        place[size] = '\0';
    }
    errno = ELOOP;
    return false;
}

static bool same_node(const struct stat *one, const struct stat *other) {
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* A file that is yet to be made is known by its folder and its name there. */
static const char *locate(const char *path, char target[PATH_SIZE], struct stat *folder) {
    if (!file_follow_links(path, target)) return NULL;
    char *name = last_part(target), folder_path[PATH_SIZE + 1];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - target), target);
    return stat(folder_path, folder) == 0 ? name : NULL;
}

bool file_is_same(const char *one, const char *other) {
    struct stat a, b;
    bool has_one = stat(one, &a) == 0, has_other = stat(other, &b) == 0;
    if (has_one || has_other) return has_one && has_other && S_ISREG(a.st_mode) && same_node(&a, &b);
    char targets[2][PATH_SIZE];
    const char *name = locate(one, targets[0], &a), *other_name = locate(other, targets[1], &b);
    return name && other_name && same_node(&a, &b) && strcmp(name, other_name) == 0;
}

bool file_is_stream(const char *path, FILE *stream) {
    struct stat named, open_file;
    return stat(path, &named) == 0 && fstat(fileno(stream), &open_file) == 0 && same_node(&named, &open_file);
}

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
