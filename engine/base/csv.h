/* The one writer of CSV files: those of run, sweep, bench and the window. Numbers read back as the same numbers, and
 * text stays text in a spreadsheet. Failures are left in the FILE, for its owner to find. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    bool in_row;
} Csv;

/* Each of these adds a cell. What would be a formula gets a ' before it, and control codes are spelled out. */
void csv_text(Csv *csv, const char *text);
void csv_integer(Csv *csv, int64_t integer);

/* The cell is empty for a number that is not finite. */
void csv_number(Csv *csv, double number);
void csv_rounded(Csv *csv, double number, int digits);

/* Without the noise that multiplying steps by dt leaves. */
static inline void csv_time(Csv *csv, double time) { csv_rounded(csv, time, 12); }

/* A value as it was typed: bare if it is a plain number, and otherwise as text. */
void csv_typed(Csv *csv, const char *text);

/* A column's name. One that is `taken` becomes "name (kind)", or a reader would silently keep one of the two. */
void csv_heading(Csv *csv, const char *name, bool taken, const char *kind);

void csv_end_row(Csv *csv);

/* The table of one run: step, time and the measures. */
void csv_measure_names(Csv *csv, const char *const *names, size_t count);
void csv_measure_row(Csv *csv, int64_t step, double time, const double *values, size_t count);

/* The fewest digits that read back as the same number; `missing` if it is not finite. */
void write_number(FILE *file, double number, const char *missing);
