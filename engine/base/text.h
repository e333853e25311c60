/* Text on its way in and out. Inside the engine, text is UTF-8 whose lines end in \n. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    char *bytes; /* its owner frees them; a zero byte follows, and none is among them */
    size_t size;
    int legacy_line; /* the first that was not UTF-8, if it was therefore read as Windows-1252; otherwise 0 */
} Text;

/* Takes a file as an editor saved it: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends. What is not text is
 * an error placed at `name`, which says what it is instead. Decoding twice changes nothing. */
Status text_decode(const char *name, const char *bytes, size_t size, Text *text);

enum { NOT_UTF8 = -1 };

/* The engine's one decoder of UTF-8. The character at *at, which moves past it; or NOT_UTF8, and it moves by one byte.
 */
int32_t text_next(const char **at, const char *end);

/* Whether a terminal would obey it instead of showing it. Tabs and newlines are only layout. */
static inline bool text_is_control(int32_t character) {
    return (character < ' ' && character != '\t' && character != '\n') || (character >= 0x7f && character < 0xa0);
}

/* Writes text from a scene or a file, with control codes and stray bytes spelled out, as in \x1b. */
void text_show(FILE *file, const char *text, size_t size);

/* The same with a newline, and at once. */
void text_printf_line(FILE *file, const char *format, ...) PRINTF_LIKE(2, 3);
void text_show_line(FILE *file, const char *text, size_t size);
