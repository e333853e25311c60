#include "base/limits.h"
#include "base/os/clock.h"
#include "script/state.h"

#include <assert.h>
#include <string.h>

static const double TICK = 0.02, NAP = 0.5;

/* Counted in signals that the thread has taken, so that one which a busy machine holds up does not seem stuck. */
enum { STUCK_SIGNALS = 20 };
static const double STUCK_SECONDS = 3;

struct Watchdog {
    WatchdogOptions options;
    bool can_signal;
    Thread *thread;

    /* The monitor guards all that follows. A signal's handler cannot lock it, and so it shares only the atomics. */
    Monitor *monitor;
    Stopwatch stopwatch;
    bool closing;
    double interrupt_due; /* when Ctrl-C has gone unheeded for long enough; infinite before Ctrl-C */

    /* The call in progress. */
    Scene *scene;
    char scene_name[MESSAGE_SIZE]; /* a copy, because the call may rename the scene */
    uintptr_t scene_thread;
    double began, stuck_due; /* the latter is infinite until the call is cancelled */
    atomic_bool stopped, stuck, placed;
    atomic_int signals;
    SourceLine stuck_at; /* the handler's until `placed` */
};

static _Thread_local Watchdog *_Atomic watching;

static void on_thread_signal(void) {
    Watchdog *watchdog = watching;
    if (!watchdog || !cancel_requested(&watchdog->scene->world->runtime.cancel)) return;
    Guard *guard = &watchdog->scene->guard;
    guard_arm(watchdog->scene);
    if (watchdog->stuck) system_nap(NAP);
    /* The engine's own phases end by themselves, so they get longer. */
    if (!lua_getstack(watchdog->scene->lua, 0, &(lua_Debug){0})) return;
    /* No Lua instruction has run for so long, so the frames are at rest. */
    if (++watchdog->signals < STUCK_SIGNALS || watchdog->placed || guard->allocating) return;
    if (!guard->halted) find_line(guard->running, &watchdog->stuck_at);
    watchdog->placed = true;
}

Status watchdog_verdict(const Watchdog *watchdog) {
    return watchdog->stopped ? FAIL_AS(STATUS_STOPPED, "limit/stopped-here") : limit_passed(LIMIT_TIME);
}

static void request_cancel(Watchdog *watchdog) {
    assert(watchdog->scene);
    watchdog->stuck_due = MIN(watchdog->stuck_due, stopwatch_read(&watchdog->stopwatch) + STUCK_SECONDS);
    watchdog->scene->world->runtime.cancel.requested = true;
    if (watchdog->can_signal) system_signal_thread(watchdog->scene_thread);
}

static void report_stuck(Watchdog *watchdog) {
    watchdog->stuck = true;
    if (watchdog_verdict(watchdog) == STATUS_STOPPED) status_set_coded(MESSAGE("limit/stopped"));
    status_append(as_phrase("hint/stuck", NULL));
    if (watchdog->placed && watchdog->stuck_at.file[0])
        place_message(watchdog->scene, &watchdog->stuck_at);
    else
        status_place(watchdog->scene_name, 0);
    if (watchdog->options.on_stuck) {
        monitor_unlock(watchdog->monitor);
        watchdog->options.on_stuck(watchdog->options.context, status_diagnostic());
        monitor_lock(watchdog->monitor);
        return;
    }
    text_printf_line(stderr, "%s", status_message());
    system_exit_now(system_interrupted() ? system_interrupt_status() : 1);
}

static void inspect(Watchdog *watchdog, double now) {
    double grace = watchdog->options.heeds_interrupt ? system_interrupt_grace() : INFINITY;
    watchdog->interrupt_due = isinf(grace) ? INFINITY : MIN(watchdog->interrupt_due, now + grace);
    if (now > watchdog->interrupt_due) watchdog->stopped = true;
    if (!watchdog->stopped && now < watchdog->began + limit_of(LIMIT_TIME)) return;
    request_cancel(watchdog);
    if (!watchdog->stuck && (watchdog->placed || now > watchdog->stuck_due)) report_stuck(watchdog);
}

static void watch(void *context) {
    Watchdog *watchdog = context;
    monitor_lock(watchdog->monitor);
    while (!watchdog->closing) {
        /* A stuck thread runs only between the end of one nap and the next signal. */
        monitor_wait(watchdog->monitor, watchdog->stuck ? NAP + TICK / 4 : TICK);
        if (watchdog->scene) inspect(watchdog, stopwatch_read(&watchdog->stopwatch));
    }
    monitor_unlock(watchdog->monitor);
}

Status watchdog_create(Watchdog **created, const WatchdogOptions *options) {
    Watchdog *watchdog = memory_new(1, sizeof *watchdog);
    if (!watchdog) return FAIL_NO_MEMORY();
    watchdog->options = *options;
    watchdog->can_signal = !options->sends_no_signal && system_on_thread_signal(on_thread_signal);
    watchdog->stopwatch = stopwatch_start();
    watchdog->interrupt_due = watchdog->stuck_due = INFINITY;
    Status status = monitor_create(&watchdog->monitor);
    if (status == STATUS_OK && SYSTEM_HAS_THREADS) status = thread_start(&watchdog->thread, watch, watchdog);
    if (status != STATUS_OK) watchdog_destroy(watchdog);
    *created = status == STATUS_OK ? watchdog : NULL;
    return status;
}

void watchdog_destroy(Watchdog *watchdog) {
    if (!watchdog) return;
    if (watchdog->thread) {
        monitor_lock(watchdog->monitor);
        watchdog->closing = true;
        monitor_wake_all(watchdog->monitor);
        monitor_unlock(watchdog->monitor);
        thread_join(watchdog->thread);
    }
    assert(!watchdog->scene);
    monitor_destroy(watchdog->monitor);
    memory_free(watchdog);
}

bool watchdog_can_signal(const Watchdog *watchdog) { return watchdog->can_signal; }

void watchdog_enter(Watchdog *watchdog, Scene *scene) {
    monitor_lock(watchdog->monitor);
    assert(!watchdog->scene);
    watchdog->scene = scene;
    watchdog->scene_name[0] = '\0';
    strncat(watchdog->scene_name, scene->name, sizeof watchdog->scene_name - 1);
    watchdog->scene_thread = system_this_thread();
    watchdog->began = stopwatch_read(&watchdog->stopwatch);
    if (!SYSTEM_HAS_THREADS) scene->world->runtime.cancel.deadline = system_seconds() + limit_of(LIMIT_TIME);
    watching = watchdog;
    monitor_unlock(watchdog->monitor);
}

void watchdog_leave(Watchdog *watchdog) {
    watching = NULL;
    monitor_lock(watchdog->monitor);
    assert(watchdog->scene && watchdog->scene_thread == system_this_thread());
    watchdog->scene->world->runtime.cancel.requested = false;
    watchdog->scene->world->runtime.cancel.deadline = 0;
    watchdog->scene = NULL;
    if (isfinite(watchdog->stuck_due)) {
        watchdog->stuck_due = watchdog->interrupt_due = INFINITY;
        watchdog->signals = 0;
        watchdog->stopped = false;
        watchdog->stuck = false;
        watchdog->placed = false;
        watchdog->stuck_at.file[0] = '\0';
    }
    monitor_unlock(watchdog->monitor);
}

void watchdog_stop(Watchdog *watchdog) {
    monitor_lock(watchdog->monitor);
    if (watchdog->scene) {
        watchdog->stopped = true;
        request_cancel(watchdog);
    }
    monitor_unlock(watchdog->monitor);
}

double watchdog_busy_seconds(Watchdog *watchdog) {
    monitor_lock(watchdog->monitor);
    double seconds = watchdog->scene ? stopwatch_read(&watchdog->stopwatch) - watchdog->began : 0;
    monitor_unlock(watchdog->monitor);
    return seconds;
}
