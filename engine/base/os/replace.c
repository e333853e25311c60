#define _GNU_SOURCE
#include "base/os/replace.h"

#include "base/os/writing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_DRAFTS = 1000, MAX_GAP = 4 };

/* The functions below return false and leave the reason in errno. */

typedef struct {
    FileWriter *write; /* NULL in a rehearsal */
    void *context;
    bool unsynced;
    FILE **kept; /* gets the file, still open, if it is not NULL */
    Status status;
} Contents;

/* The new file, until it takes the old one's place. It lies beside the target, because renaming is atomic only within
 * one file system. Its writer holds a lock on it, so a draft without a lock is one whose writer was killed. */
typedef struct {
    char target[PATH_SIZE], path[PATH_SIZE];
    int folder_size, handle;
    bool named;
} Draft;

static bool fill(int handle, Contents *contents, bool sync) {
    int copy = fcntl(handle, F_DUPFD_CLOEXEC, 0);
    FILE *file = copy < 0 ? NULL : fdopen(copy, "wb");
    if (file && contents->write) contents->status = contents->write(file, contents->context);
    bool filled =
        file && contents->status == STATUS_OK && fflush(file) == 0 && !ferror(file) && (!sync || fsync(copy) == 0);
    if (filled && contents->kept) {
        *contents->kept = file;
        return true;
    }
    int reason = errno;
    bool closed = (file ? fclose(file) : copy < 0 ? 0 : close(copy)) == 0;
    if (!filled) errno = reason;
    return filled && closed;
}

static bool number_draft(Draft *draft, int number) {
    errno = ENAMETOOLONG;
    return snprintf(draft->path, PATH_SIZE, "%.*s.throng-%d.part", draft->folder_size, draft->target, number) <
           PATH_SIZE;
}

static bool is_at(int handle, const char *path) {
    struct stat open_file, named;
    return fstat(handle, &open_file) == 0 && lstat(path, &named) == 0 && open_file.st_dev == named.st_dev &&
           open_file.st_ino == named.st_ino;
}

static void remove_abandoned_drafts(Draft *draft) {
    for (int n = 0, absent = 0; n < MAX_DRAFTS && absent < MAX_GAP && number_draft(draft, n); n++) {
        int handle = open(draft->path, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        absent = handle < 0 ? absent + 1 : 0;
        if (handle < 0) continue;
        if (flock(handle, LOCK_EX | LOCK_NB) == 0 && is_at(handle, draft->path)) unlink(draft->path);
        close(handle);
    }
}

static bool create_named(Draft *draft) {
    draft->handle = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (draft->handle < 0) return false;
    flock(draft->handle, LOCK_EX);
    if (is_at(draft->handle, draft->path)) return true;
    /* Another writer took it for abandoned before it was locked. */
    close(draft->handle);
    draft->handle = -1;
    errno = EEXIST;
    return false;
}

static bool link_unnamed(Draft *draft) {
    char open_file[64];
    snprintf(open_file, sizeof open_file, "/proc/self/fd/%d", draft->handle);
    return linkat(AT_FDCWD, open_file, AT_FDCWD, draft->path, AT_SYMLINK_FOLLOW) == 0;
}

static bool name_draft(Draft *draft, bool (*take_name)(Draft *draft)) {
    errno = EEXIST;
    for (int n = 0; n < MAX_DRAFTS && !draft->named && errno == EEXIST; n++)
        draft->named = number_draft(draft, n) && take_name(draft);
    return draft->named;
}

/* Where the system can, a draft has no name until it is whole, so a kill leaves nothing behind. */
static bool open_draft(Draft *draft) {
    const char *slash = strrchr(draft->target, '/');
    draft->folder_size = slash ? (int)(slash - draft->target) + 1 : 0;
    remove_abandoned_drafts(draft);
#if defined __linux__ && !defined __EMSCRIPTEN__
    snprintf(draft->path, PATH_SIZE, "%.*s.", draft->folder_size, draft->target);
    if (access("/proc/self/fd", X_OK) == 0) draft->handle = open(draft->path, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (draft->handle >= 0) flock(draft->handle, LOCK_EX);
#endif
    return draft->handle >= 0 || name_draft(draft, create_named);
}

static bool write_in_place(const char *path, Contents *contents) {
    int handle = open(path, O_WRONLY | O_CLOEXEC);
    if (handle < 0) return false;
    bool done = fill(handle, contents, false);
    int reason = errno;
    close(handle);
    errno = reason;
    return done;
}

/* Only root may give a file away, but anyone may keep its group. */
static void keep_permissions(int handle, const struct stat *old) {
    (void)(fchown(handle, old->st_uid, old->st_gid) == 0 || fchown(handle, (uid_t)-1, old->st_gid) == 0);
    fchmod(handle, old->st_mode & 0777);
}

static bool replace(const char *path, Contents *contents) {
    bool rehearsal = !contents->write;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (!*path || (exists ? access(path, W_OK) != 0 : errno != ENOENT)) return false;
    if (exists && !S_ISREG(old.st_mode)) return (rehearsal && !S_ISDIR(old.st_mode)) || write_in_place(path, contents);

    Draft draft = {.handle = -1};
    if (!file_follow_links(path, draft.target) || !open_draft(&draft)) return false;
    if (exists) keep_permissions(draft.handle, &old);
    bool done = fill(draft.handle, contents, !rehearsal && !contents->unsynced);
    if (done && !rehearsal) done = name_draft(&draft, link_unnamed) && rename(draft.path, draft.target) == 0;
    int reason = errno;
    if (draft.named && (!done || rehearsal)) unlink(draft.path);
    close(draft.handle);
    errno = reason;
    return done;
}

static Status replace_or_explain(const char *path, Contents contents) {
    if (replace(path, &contents) || contents.status != STATUS_OK) return contents.status;
    return file_cannot_write(path);
}

Status replace_file_with(const char *path, FileWriter *write, void *context) {
    return replace_or_explain(path, (Contents){write, context});
}

Status replace_file_to_append(const char *path, FileWriter *write, void *context, FILE **file) {
    *file = NULL;
    Status status = replace_or_explain(path, (Contents){write, context, .kept = file});
    if (status == STATUS_OK) return status;
    if (*file) fclose(*file);
    *file = NULL;
    return status;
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

Status replace_file_unsynced(const char *path, const void *data, size_t size) {
    return replace_or_explain(path, (Contents){write_block, &(Block){data, size}, .unsynced = true});
}

Status replace_file_check(const char *path) { return replace_file_with(path, NULL, NULL); }
