/* What writing files takes beyond the C library. To replace a whole file safely, see replace.h. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stdio.h>

/* Fails if the path is a folder, a device or anything else that is not a plain file. It may be absent. */
Status file_check_plain(const char *path);

/* For reading and writing anywhere; an absent file is created. NULL and errno on failure. */
FILE *file_open_to_update(const char *path);

/* False if another process holds it. The lock ends with the process, or when the file is closed. */
bool file_lock(FILE *file);
bool file_empty(FILE *file);

/* It may exist already. */
Status file_make_folder(const char *path);
