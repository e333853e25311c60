/* Writing files so that a full disk, a kill or a second program loses nothing. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stdio.h>

/* The file gets all that `write` writes, or stays as it was. A link is followed, not replaced. */
Status file_replace(const char *path, Status (*write)(FILE *file, void *context), void *context);

/* Fails if the path is a folder, a device or anything else that is not a plain file. It may be absent. */
Status file_check_plain(const char *path);

/* For reading and writing anywhere; an absent file is created. NULL and errno on failure. */
FILE *file_open_to_update(const char *path);

/* False if another process holds it. The lock ends with the process, or when the file is closed. */
bool file_lock(FILE *file);
bool file_empty(FILE *file);

/* It may exist already. */
Status file_make_folder(const char *path);
