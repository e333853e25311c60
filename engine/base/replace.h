/* Writing a file so that a full disk, a crash or a kill leaves either all of the old one or all of the new. */
#pragma once
#include "base/status.h"

#include <stddef.h>

/* A link is followed, and a file keeps its permissions. A pipe or a device is simply written to. */
Status replace_file(const char *path, const void *data, size_t size);

/* Fails as replace_file would for want of a folder or of permission, and changes nothing. */
Status replace_file_check(const char *path);
