/* What each command does. */
#pragma once
#include "app/arguments.h"
#include "app/output.h"

Status command_window(const Arguments *arguments);
Status command_run(const Arguments *arguments);
Status command_check(const Arguments *arguments);
Status command_list(void);
Status command_sweep(const Arguments *arguments);
Status command_bench(const Arguments *arguments);
Status command_new(const char *name);

/* What `run` prints at the end. `seconds` is the wall time of the steps that it took. */
Status print_summary(FILE *file, Scene *scene, int64_t steps, double seconds, bool json);
