/* Numbers and text as CSV and JSON want them. */
#pragma once
#include <stdio.h>

/* The fewest digits that read back as the same number; `missing` if it is not finite. */
void write_number(FILE *file, double number, const char *missing);
void write_csv_text(FILE *file, const char *text);
void write_json_text(FILE *file, const char *text);

/* For SceneOptions.print, with a FILE as its context. */
void write_line(void *file, const char *line, size_t size);
