/* An error or a note: what is to be said, and about which line. Code reads its fields, and never its words, which are
 * made only for people to read. It holds no pointer, so its bytes are what crosses the wire. */
#pragma once
#include "base/message.h"

#include <stdbool.h>

enum { PLACE_SIZE = 512 };

typedef struct {
    char file[PLACE_SIZE]; /* "" if it is not known */
    int line;              /* 0 for the file as a whole */
} SourceLine;

/* All zeros stands for none. */
typedef struct {
    SourceLine place;
    uint32_t is_note;
    Message message;
} Diagnostic;

/* Takes a MESSAGE(...). */
void diagnostic_set_note(Diagnostic *note, const char *file, int line, const MessageArgument *message);

/* A place that it had before, such as a line of the map that this line loads, moves into its message. */
void diagnostic_place(Diagnostic *diagnostic, const char *file, int line);

bool diagnostic_is(const Diagnostic *diagnostic, const char *code);
bool diagnostics_equal(const Diagnostic *a, const Diagnostic *b);

/* Such as "fish.lua:9: note: step runs slowly, because ...". Returns `words`. */
const char *diagnostic_words(const Diagnostic *diagnostic, char words[MESSAGE_SIZE]);

/* Copies one that came as bytes. Returns false if they are not one. */
bool diagnostic_unpack(const void *bytes, size_t size, Diagnostic *diagnostic);
