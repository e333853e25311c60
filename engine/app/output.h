/* Text as JSON wants it. */
#pragma once
#include <stdio.h>

void write_json_text(FILE *file, const char *text);
