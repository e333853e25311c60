/* Getting a busy thread's attention, with what each platform has for it. */
#pragma once
#include "base/os/system.h"

#include <stdatomic.h>
#include <stdint.h>

#if defined(__EMSCRIPTEN__)
enum { SYSTEM_HAS_THREADS = false };
#else
enum { SYSTEM_HAS_THREADS = true };
#endif

/* Tells long loops to give up. Another thread rings it; where there is none, whoever asks looks at the clock. */
typedef struct {
    atomic_bool ringing;
    double deadline; /* 0 for none */
    unsigned asked;
} Alarm;

static inline bool alarm_ringing(Alarm *alarm) {
    if (!SYSTEM_HAS_THREADS && alarm->deadline && ++alarm->asked % 64 == 0 && system_seconds() > alarm->deadline)
        alarm->ringing = true;
    return atomic_load_explicit(&alarm->ringing, memory_order_relaxed);
}

/* A nudge makes a thread run `handler` at once, in the middle of whatever it is doing. Returns false where that is
 * impossible, and nudges then do nothing. */
bool system_on_nudge(void (*handler)(void));
uintptr_t system_this_thread(void);
void system_nudge(uintptr_t thread);

/* May be called from a nudge's handler. */
void system_nap(double seconds);

/* Ends the process without waiting for its other threads. */
_Noreturn void system_exit_now(int status);
