/* Getting a busy thread's attention, with what each platform has for it. */
#pragma once
#include "base/os/system.h"
#include "base/os/thread.h"

#include <stdatomic.h>
#include <stdint.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* ThreadSanitizer holds a signal back until its thread calls the C library, which a Lua loop never does. */
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
enum { SYSTEM_DEFERS_SIGNALS = true };
#else
enum { SYSTEM_DEFERS_SIGNALS = false };
#endif

/* Tells long loops to give up. Another thread sets it; where there is none, whoever asks looks at the clock. */
typedef struct {
    atomic_bool requested;
    double deadline; /* 0 for none */
    unsigned asked;
} CancelFlag;

static inline bool cancel_requested(CancelFlag *cancel) {
    if (!SYSTEM_HAS_THREADS && cancel->deadline && ++cancel->asked % 64 == 0 && system_seconds() > cancel->deadline)
        cancel->requested = true;
    return atomic_load_explicit(&cancel->requested, memory_order_relaxed);
}

/* A signal makes a thread run `handler` at once, in the middle of whatever it is doing. Returns false where that is
 * impossible, and signals then do nothing. */
bool system_on_thread_signal(void (*handler)(void));
uintptr_t system_this_thread(void);
void system_signal_thread(uintptr_t thread);

/* Runs the handler of a signal that was held back. */
void system_admit_signals(void);

/* May be called from a signal's handler. */
void system_nap(double seconds);

/* Ends the process without waiting for its other threads. */
_Noreturn void system_exit_now(int status);
