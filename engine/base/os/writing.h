/* What writing files takes beyond the C library. To replace a whole file safely, see replace.h. */
#pragma once
#include "base/os/system.h"

#include <stdbool.h>
#include <stdio.h>

/* The failure whose reason is in errno. */
Status file_cannot_write(const char *path);

/* Where writing to the path would put a file, which need not exist yet. False and errno on failure. */
bool file_follow_links(const char *path, char target[PATH_SIZE]);

/* Whether two paths lead to one plain file, present or yet to be made, by any spelling, link or hard link. */
bool file_is_same(const char *one, const char *other);

/* Whether the path leads to what this stream writes to. */
bool file_is_stream(const char *path, FILE *stream);

/* Fails if the path is a folder, a device or anything else that is not a plain file. It may be absent. */
Status file_check_plain(const char *path);

/* For reading and writing anywhere; an absent file is created. NULL and errno on failure. */
FILE *file_open_to_update(const char *path);

/* False if another process holds it. The lock ends with the process, or when the file is closed. */
bool file_lock(FILE *file);
bool file_empty(FILE *file);

/* It may exist already. */
Status file_make_folder(const char *path);
