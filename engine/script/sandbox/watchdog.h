/* Ends a call into a scene from outside: when the user asks, or after the time limit (base/limits.h).
 *
 * The call normally fails within moments, with the line that it had reached, and the scene stays usable. Only a single
 * long call into C, such as a slow string pattern, cannot be ended. The watchdog then reports the scene as stuck, and
 * leaves its thread almost no processor time, so that the program can go on without it.
 *
 * A watchdog serves one thread, for any number of scenes, through SceneOptions. Other threads may call these. */
#pragma once
#include "base/status.h"

#include <stdbool.h>

typedef struct Watchdog Watchdog;

typedef struct {
    /* Called on the watchdog's own thread. Without it, the message goes to standard error and the process ends. */
    void (*on_stuck)(void *context, const Diagnostic *reason);
    void *context;
    bool sends_no_signal; /* Lua then looks at the cancel flag by itself, which slows it by half */
    bool heeds_interrupt; /* stops a call that goes on for a second after Ctrl-C */
} WatchdogOptions;

Status watchdog_create(Watchdog **watchdog, const WatchdogOptions *options);

/* After the scenes that it serves have been closed. */
void watchdog_destroy(Watchdog *watchdog);

/* The call in progress, if there is one, fails with STATUS_STOPPED. */
void watchdog_stop(Watchdog *watchdog);

/* How long that call has lasted, or 0. */
double watchdog_busy_seconds(Watchdog *watchdog);
