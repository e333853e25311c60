/* Writing a file so that a full disk, a crash or a kill leaves either all of the old one or all of the new. */
#pragma once
#include "base/status.h"

#include <stdio.h>

/* A link is followed, and a file keeps its permissions. A pipe or a device is simply written to. */
Status replace_file(const char *path, const void *data, size_t size);

/* The same, for contents too large to hold. The writer need not check its writes. */
typedef Status FileWriter(FILE *file, void *context);
Status replace_file_with(const char *path, FileWriter *write, void *context);

/* Fails as replace_file would for want of a folder or of permission, and changes nothing. */
Status replace_file_check(const char *path);
