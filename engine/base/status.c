#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local Diagnostic latest;
static _Thread_local char words[MESSAGE_SIZE];

void status_set_coded(const MessageArgument *message) {
    Diagnostic made = {0};
    message_set(&made.message, message);
    status_set_diagnostic(&made);
}

void status_set_formatted(const char *format, va_list arguments) {
    char text[MESSAGE_SIZE];
    vsnprintf(text, sizeof text, format, arguments);
    status_set_coded(MESSAGE("plain", text));
}

void status_set_message(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    status_set_formatted(format, arguments);
    va_end(arguments);
}

void status_set_diagnostic(const Diagnostic *diagnostic) {
    latest = *diagnostic;
    diagnostic_words(&latest, words);
}

void status_place(const char *file, int line) {
    diagnostic_place(&latest, file, line);
    diagnostic_words(&latest, words);
}

void status_append(MessageArgument sentence) {
    message_append(&latest.message, sentence);
    diagnostic_words(&latest, words);
}

const Diagnostic *status_diagnostic(void) { return &latest; }
const char *status_message(void) { return words; }
