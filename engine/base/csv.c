#include "base/csv.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void write_number(FILE *file, double number, const char *missing) {
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, number);
        if (strtod(text, NULL) == number) break;
    }
    fputs(isfinite(number) ? text : missing, file);
}

static FILE *next_cell(Csv *csv) {
    if (csv->in_row) fputc(',', csv->file);
    csv->in_row = true;
    return csv->file;
}

/* Spreadsheets skip blanks before they look for a formula, and some take the full-width signs too. */
static bool starts_formula(const char *text) {
    static const char *const SIGNS[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \t\n");
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (strncmp(text, SIGNS[i], strlen(SIGNS[i])) == 0) return true;
    return false;
}

/* Where ; or a tab parts the columns, a formula could start after one, whatever the quotes. */
void csv_text(Csv *csv, const char *text) {
    FILE *file = next_cell(csv);
    bool quoted = strpbrk(text, ",;\"\t\n");
    if (quoted) fputc('"', file);
    for (bool starts_cell = true; *text;) {
        size_t size = strcspn(text, ";\"\t\n");
        if (starts_cell && size && starts_formula(text)) fputc('\'', file);
        starts_cell = text[size] != '"';
        size += text[size] != '\0';
        text_show(file, text, size);
        if (!starts_cell) fputc('"', file);
        text += size;
    }
    if (quoted) fputc('"', file);
}

void csv_integer(Csv *csv, int64_t integer) { fprintf(next_cell(csv), "%" PRId64, integer); }

void csv_number(Csv *csv, double number) { write_number(next_cell(csv), number, ""); }

void csv_rounded(Csv *csv, double number, int digits) {
    FILE *file = next_cell(csv);
    if (isfinite(number)) fprintf(file, "%.*g", digits, number);
}

void csv_typed(Csv *csv, const char *text) {
    if (text[strspn(text, "+-.0123456789eE")])
        csv_text(csv, text);
    else
        fputs(text, next_cell(csv));
}

void csv_heading(Csv *csv, const char *name, bool taken, const char *kind) {
    char qualified[MESSAGE_SIZE];
    snprintf(qualified, sizeof qualified, "%s (%s)", name, kind);
    csv_text(csv, taken ? qualified : name);
}

void csv_end_row(Csv *csv) {
    fputc('\n', csv->file);
    csv->in_row = false;
}

void csv_measure_names(Csv *csv, const char *const *names, size_t count) {
    csv_text(csv, "step");
    csv_text(csv, "time");
    for (size_t i = 0; i < count; i++)
        csv_heading(csv, names[i], strcmp(names[i], "step") == 0 || strcmp(names[i], "time") == 0, "measure");
    csv_end_row(csv);
}

void csv_measure_row(Csv *csv, int64_t step, double time, const double *values, size_t count) {
    csv_integer(csv, step);
    csv_time(csv, time);
    for (size_t i = 0; i < count; i++) csv_number(csv, values[i]);
    csv_end_row(csv);
}
