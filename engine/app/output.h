/* Numbers and text as CSV and JSON want them. */
#pragma once
#include <stdio.h>

/* The fewest digits that read back as the same number; `missing` if it is not finite. */
void write_number(FILE *file, double number, const char *missing);

/* Text stays text: what would be a formula gets a ' before it, and control codes are spelled out. */
void write_csv_text(FILE *file, const char *text);
void write_json_text(FILE *file, const char *text);
