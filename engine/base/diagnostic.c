#include "base/diagnostic.h"

#include <stdio.h>
#include <string.h>

void diagnostic_set_note(Diagnostic *note, const char *file, int line, const MessageArgument *message) {
    *note = (Diagnostic){.is_note = true};
    message_set(&note->message, message);
    diagnostic_place(note, file, line);
}

static void move_place_into_message(Diagnostic *diagnostic) {
    const SourceLine *place = &diagnostic->place;
    Message *message = &diagnostic->message;
    if (!place->file[0]) return;
    message_set(message, place->line ? MESSAGE("place/line", place->file, place->line, message)
                                     : MESSAGE("place/file", place->file, message));
}

void diagnostic_place(Diagnostic *diagnostic, const char *file, int line) {
    SourceLine place = {.line = line};
    snprintf(place.file, sizeof place.file, "%s", file);
    move_place_into_message(diagnostic);
    diagnostic->place = place;
}

bool diagnostic_is(const Diagnostic *diagnostic, const char *code) {
    return strcmp(message_code(&diagnostic->message), code) == 0;
}

bool diagnostics_equal(const Diagnostic *a, const Diagnostic *b) {
    return strcmp(a->place.file, b->place.file) == 0 && a->place.line == b->place.line && a->is_note == b->is_note &&
           a->message.size == b->message.size && memcmp(a->message.items, b->message.items, a->message.size) == 0;
}

const char *diagnostic_words(const Diagnostic *diagnostic, char words[MESSAGE_SIZE]) {
    Diagnostic whole = *diagnostic;
    if (whole.is_note) message_set(&whole.message, MESSAGE("place/note", &whole.message));
    move_place_into_message(&whole);
    message_words(&whole.message, words, MESSAGE_SIZE);
    return words;
}

bool diagnostic_unpack(const void *bytes, size_t size, Diagnostic *diagnostic) {
    if (size != sizeof *diagnostic) return false;
    memcpy(diagnostic, bytes, size);
    const Message *message = &diagnostic->message;
    if (message->size < 2 || message->size > sizeof message->items || message->items[message->size - 1]) return false;
    for (const char *item = message->items; item < message->items + message->size; item += strlen(item) + 1)
        if (!item[0]) return false;
    return memchr(diagnostic->place.file, 0, PLACE_SIZE) != NULL;
}
