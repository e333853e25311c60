#include "app/output.h"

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

void write_csv_text(FILE *file, const char *text) {
    if (!strpbrk(text, ",\"\r\n")) {
        fputs(text, file);
        return;
    }
    fputc('"', file);
    for (; *text; text++) {
        if (*text == '"') fputc('"', file);
        fputc(*text, file);
    }
    fputc('"', file);
}

void write_json_text(FILE *file, const char *text) {
    fputc('"', file);
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        fprintf(file, byte == '"' || byte == '\\' ? "\\%c" : byte < ' ' ? "\\u%04x" : "%c", byte);
    }
    fputc('"', file);
}

void write_line(void *file, const char *line, size_t size) {
    fwrite(line, 1, size, file);
    fputc('\n', file);
    fflush(file);
}
