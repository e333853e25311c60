/* How functions fail: they return a Status, and leave the reason in a message that belongs to the calling thread. */
#pragma once

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

typedef enum {
    STATUS_OK,
    STATUS_ERROR, /* a fault in a scene or a file */
    STATUS_USAGE, /* a fault in what the caller asked for */
    STATUS_NO_MEMORY,
    STATUS_LIMIT,   /* see limits.h */
    STATUS_STOPPED, /* the user stopped a scene in the middle of a call */
} Status;

enum { MESSAGE_SIZE = 1024 };

void status_set_message(const char *format, ...) PRINTF_LIKE(1, 2);

/* Names the memory limit if that is why this thread was last refused. */
void status_set_no_memory(void);

/* The reason for this thread's latest failure. */
const char *status_message(void);

/* `return FAIL(STATUS_ERROR, "...", ...)`. The arguments may include status_message(). */
#define FAIL(status, ...) (status_set_message(__VA_ARGS__), (status))
#define FAIL_NO_MEMORY() (status_set_no_memory(), STATUS_NO_MEMORY)

#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        Status tried_ = (call);                                                                                        \
        if (tried_ != STATUS_OK) return tried_;                                                                        \
    } while (0)
