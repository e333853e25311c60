/* The files that a command line tells `run` or `sweep` to write. None may be an input, or another output. The one
 * exception is --save onto the snapshot of --load, which is how a long run goes on. */
#pragma once
#include "app/arguments.h"

/* What can be known to be wrong from the command line alone. */
Status destinations_check(const Arguments *arguments);

/* Fails if a file that the scene reads is one of them. */
Status destinations_check_input(const Arguments *arguments, const char *path);

/* Whether the table of --csv goes to standard output. */
bool destinations_csv_is_stdout(const Arguments *arguments);
