/* Snapshots as files. */
#pragma once
#include "app/arguments.h"

Status saving_write(Scene *scene, const char *path);

/* The caller frees *bytes. */
Status saving_read(const char *path, char **bytes, size_t *size);

/* Opens the snapshot of --load. */
Status saving_resume(Scene **scene, const Arguments *arguments, const SceneOptions *options);
