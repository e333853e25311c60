#include "app/output.h"

#include "base/text.h"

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

/* Spreadsheets skip blanks before they look for a formula, and some take the full-width signs too. */
static bool starts_formula(const char *text) {
    static const char *const SIGNS[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \t\n");
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++)
        if (strncmp(text, SIGNS[i], strlen(SIGNS[i])) == 0) return true;
    return false;
}

/* Where ; or a tab parts the columns, a formula could start after one, whatever the quotes. */
void write_csv_text(FILE *file, const char *text) {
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

void write_json_text(FILE *file, const char *text) {
    fputc('"', file);
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        int32_t character = text_next(&text, end);
        if (character == '"' || character == '\\') fputc('\\', file);
        if (character < ' ' || text_is_control(character))
            fprintf(file, "\\u%04x", character == NOT_UTF8 ? 0xfffdU : (unsigned)character);
        else
            fwrite(start, 1, (size_t)(text - start), file);
    }
    fputc('"', file);
}
