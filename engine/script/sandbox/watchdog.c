#include "base/limits.h"
#include "script/state.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

static const double TICK = 0.02, INTERRUPT_GRACE = 1, NAP = 0.5;

/* Counted in signals that the thread has taken, so that one which a busy machine holds up does not seem stuck. */
enum { STUCK_SIGNALS = 20 };
static const double STUCK_SECONDS = 3;

struct Watchdog {
    WatchdogOptions options;
    bool can_signal;
    Thread *thread;
    pthread_mutex_t lock;
    pthread_cond_t wake;
    bool closing;

    /* The call in progress. */
    Scene *scene;
    char scene_name[MESSAGE_SIZE]; /* a copy, because the call may rename the scene */
    uintptr_t scene_thread;
    double began, rang, interrupted;
    atomic_bool stopped, stuck, placed;
    atomic_int signals;
    SourceLine stuck_at; /* once `placed` */
};

static _Thread_local Watchdog *volatile watching;

static void on_thread_signal(void) {
    Watchdog *watchdog = watching;
    if (!watchdog || !cancel_requested(&watchdog->scene->world->cancel)) return;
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
    return watchdog->stopped ? FAIL(STATUS_STOPPED, "the scene was stopped here. Is there a loop that never ends?")
                             : limit_passed(LIMIT_TIME);
}

static void request_cancel(Watchdog *watchdog) {
    if (!watchdog->rang) watchdog->rang = system_seconds();
    watchdog->scene->world->cancel.requested = true;
    if (watchdog->can_signal) system_signal_thread(watchdog->scene_thread);
}

static void report_stuck(Watchdog *watchdog) {
    watchdog->stuck = true;
    if (watchdog_verdict(watchdog) == STATUS_STOPPED) status_set_message("the scene was stopped.");
    status_set_message("%s It was stuck in one slow call, such as a string pattern.", status_message());
    if (watchdog->placed && watchdog->stuck_at.file[0])
        place_message(watchdog->scene, &watchdog->stuck_at);
    else
        status_set_message("%s: %s", watchdog->scene_name, status_message());
    if (watchdog->options.on_stuck) {
        pthread_mutex_unlock(&watchdog->lock);
        watchdog->options.on_stuck(watchdog->options.context, status_message());
        pthread_mutex_lock(&watchdog->lock);
        return;
    }
    text_printf_line(stderr, "%s", status_message());
    system_exit_now(system_interrupted() ? EXIT_INTERRUPTED : 1);
}

static void inspect(Watchdog *watchdog) {
    double now = system_seconds();
    if (watchdog->options.heeds_interrupt && system_interrupted() && !watchdog->interrupted)
        watchdog->interrupted = now;
    if (watchdog->interrupted && now > watchdog->interrupted + INTERRUPT_GRACE) watchdog->stopped = true;
    if (!watchdog->stopped && now < watchdog->began + limit_of(LIMIT_TIME)) return;
    request_cancel(watchdog);
    if (!watchdog->stuck && (watchdog->placed || now > watchdog->rang + STUCK_SECONDS)) report_stuck(watchdog);
}

static void wait_for(Watchdog *watchdog, double seconds) {
    struct timespec until;
    timespec_get(&until, TIME_UTC);
    long nanoseconds = until.tv_nsec + (long)(seconds * 1e9);
    until = (struct timespec){until.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_cond_timedwait(&watchdog->wake, &watchdog->lock, &until);
}

static void watch(void *context) {
    Watchdog *watchdog = context;
    pthread_mutex_lock(&watchdog->lock);
    while (!watchdog->closing) {
        /* A stuck thread runs only between the end of one nap and the next signal. */
        wait_for(watchdog, watchdog->stuck ? NAP + TICK / 4 : TICK);
        if (watchdog->scene) inspect(watchdog);
    }
    pthread_mutex_unlock(&watchdog->lock);
}

Status watchdog_create(Watchdog **created, const WatchdogOptions *options) {
    Watchdog *watchdog = memory_new(1, sizeof *watchdog);
    if (!watchdog) return FAIL_NO_MEMORY();
    watchdog->options = *options;
    watchdog->can_signal = !options->sends_no_signal && system_on_thread_signal(on_thread_signal);
    pthread_mutex_init(&watchdog->lock, NULL);
    pthread_cond_init(&watchdog->wake, NULL);
    Status status = SYSTEM_HAS_THREADS ? thread_start(&watchdog->thread, watch, watchdog) : STATUS_OK;
    if (status != STATUS_OK) watchdog_destroy(watchdog);
    *created = status == STATUS_OK ? watchdog : NULL;
    return status;
}

void watchdog_destroy(Watchdog *watchdog) {
    if (!watchdog) return;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->closing = true;
    pthread_cond_signal(&watchdog->wake);
    pthread_mutex_unlock(&watchdog->lock);
    if (watchdog->thread) thread_join(watchdog->thread);
    pthread_cond_destroy(&watchdog->wake);
    pthread_mutex_destroy(&watchdog->lock);
    memory_free(watchdog);
}

bool watchdog_can_signal(const Watchdog *watchdog) { return watchdog->can_signal; }

void watchdog_enter(Watchdog *watchdog, Scene *scene) {
    pthread_mutex_lock(&watchdog->lock);
    watchdog->scene = scene;
    watchdog->scene_name[0] = '\0';
    strncat(watchdog->scene_name, scene->name, sizeof watchdog->scene_name - 1);
    watchdog->scene_thread = system_this_thread();
    watchdog->began = system_seconds();
    scene->world->cancel.deadline = watchdog->began + limit_of(LIMIT_TIME);
    watching = watchdog;
    pthread_mutex_unlock(&watchdog->lock);
}

void watchdog_leave(Watchdog *watchdog) {
    watching = NULL;
    pthread_mutex_lock(&watchdog->lock);
    watchdog->scene->world->cancel.requested = false;
    watchdog->scene->world->cancel.deadline = 0;
    watchdog->scene = NULL;
    if (watchdog->rang) {
        watchdog->rang = watchdog->interrupted = 0;
        watchdog->signals = 0;
        watchdog->stopped = false;
        watchdog->stuck = false;
        watchdog->placed = false;
        watchdog->stuck_at.file[0] = '\0';
    }
    pthread_mutex_unlock(&watchdog->lock);
}

void watchdog_stop(Watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    if (watchdog->scene) {
        watchdog->stopped = true;
        request_cancel(watchdog);
    }
    pthread_mutex_unlock(&watchdog->lock);
}

double watchdog_busy_seconds(Watchdog *watchdog) {
    pthread_mutex_lock(&watchdog->lock);
    double seconds = watchdog->scene ? system_seconds() - watchdog->began : 0;
    pthread_mutex_unlock(&watchdog->lock);
    return seconds;
}
