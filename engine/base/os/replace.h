/* Writing a file so that a full disk, a crash or a kill leaves either all of the old one or all of the new. */
#pragma once
#include "base/status.h"

#include <stdio.h>

/* A link is followed, and a file keeps its permissions. A pipe or a device is simply written to. */
Status replace_file(const char *path, const void *data, size_t size);

/* The same, for contents too large to hold. The writer need not check its writes. */
typedef Status FileWriter(FILE *file, void *context);
Status replace_file_with(const char *path, FileWriter *write, void *context);

/* The same, and *file stays open after what was written, for a table that grows by rows. The caller closes it. */
Status replace_file_to_append(const char *path, FileWriter *write, void *context, FILE **file);

/* Does not wait for the disk, so a power cut may cost the file. For one that is written many times a second. */
Status replace_file_unsynced(const char *path, const void *data, size_t size);

/* Fails as replace_file would for want of a folder or of permission, and changes nothing. */
Status replace_file_check(const char *path);
