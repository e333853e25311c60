/* What commands print. */
#pragma once
#include "base/status.h"

#include <stdio.h>

void write_json_text(FILE *file, const char *text);

/* Fails if anything printed so far was lost, to a full disk or a closed pipe. */
Status check_standard_output(void);
