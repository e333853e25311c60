/* How functions fail: they return a Status, and leave the reason in a diagnostic that belongs to the calling thread. */
#pragma once
#include "base/diagnostic.h"

#include <stdarg.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef enum {
    STATUS_OK,
    STATUS_ERROR, /* a fault in a scene or a file */
    STATUS_USAGE, /* a fault in what the caller asked for */
    STATUS_NO_MEMORY,
    STATUS_LIMIT,   /* see limits.h */
    STATUS_STOPPED, /* the user stopped a scene in the middle of a call */
} Status;

/* A sentence of the catalogue, as a MESSAGE(...); or a one-off, which has the code "plain". */
void status_set_coded(const MessageArgument *message);
void status_set_message(const char *format, ...) PRINTF_LIKE(1, 2);
void status_set_formatted(const char *format, va_list arguments) PRINTF_LIKE(1, 0);
void status_set_diagnostic(const Diagnostic *diagnostic);

/* Names the memory limit and its flag, and says whether that is what refused. */
void status_set_no_memory(void);

/* These add to the reason that is set. `line` is 0 for the file as a whole. */
void status_place(const char *file, int line);
void status_append(MessageArgument sentence);

/* The reason for this thread's latest failure, and the same in words. */
const Diagnostic *status_diagnostic(void);
const char *status_message(void);

/* `return FAIL(STATUS_ERROR, "...", ...)` for a one-off, and FAIL_AS(STATUS_ERROR, "file/missing", ...) for what is in
 * the catalogue. The arguments may include status_message(), or the diagnostic's own message. */
#define FAIL(status, ...) (status_set_message(__VA_ARGS__), (status))
#define FAIL_AS(status, ...) (status_set_coded(MESSAGE(__VA_ARGS__)), (status))
#define FAIL_AT(status, file, line, ...) (status_set_coded(MESSAGE(__VA_ARGS__)), status_place(file, line), (status))
#define FAIL_NO_MEMORY() (status_set_no_memory(), STATUS_NO_MEMORY)

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        Status tried_ = (call);                                                                                        \
        if (tried_ != STATUS_OK) return tried_;                                                                        \
    } while (0)
