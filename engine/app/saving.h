/* Snapshots as files. */
#pragma once
#include "app/arguments.h"

/* Fails if a snapshot could not, or should not, be written there. */
Status saving_check_path(const char *path);
Status saving_write(Scene *scene, const char *path);

/* The caller frees *bytes. */
Status saving_read(const char *path, char **bytes, size_t *size);

/* Opens the snapshot of --load. */
Status saving_resume(Scene **scene, const Arguments *arguments, const SceneOptions *options);
