#define _GNU_SOURCE
#include "base/os/thread.h"

#include "base/memory.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

enum { STACK_SIZE = 8 << 20 };

static const double LONGEST_WAIT = 3600;

/* Where it can, a wait keeps its length when someone sets the date. */
#ifdef __linux__
#define WAITING_CLOCK CLOCK_MONOTONIC
#else
#define WAITING_CLOCK CLOCK_REALTIME
#endif

struct Thread {
    pthread_t handle;
    void (*run)(void *context);
    void *context;
};

struct Monitor {
    pthread_mutex_t mutex;
    pthread_cond_t condition;
};

static void *thread_main(void *argument) {
    Thread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

Status thread_start(Thread **thread, void (*run)(void *context), void *context) {
    Thread *started = memory_new(1, sizeof *started);
    if (!started) return FAIL_NO_MEMORY();
    started->run = run;
    started->context = context;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    int error = pthread_create(&started->handle, &attributes, thread_main, started);
    pthread_attr_destroy(&attributes);
    if (error) {
        memory_free(started);
        return FAIL(STATUS_ERROR, "cannot start a thread: %s", strerror(error));
    }
    *thread = started;
    return STATUS_OK;
}

void thread_join(Thread *thread) {
    pthread_join(thread->handle, NULL);
    memory_free(thread);
}

Status monitor_create(Monitor **monitor) {
    *monitor = memory_new(1, sizeof **monitor);
    if (!*monitor) return FAIL_NO_MEMORY();
    pthread_mutex_init(&(*monitor)->mutex, NULL);
#ifdef __linux__
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, WAITING_CLOCK);
    pthread_cond_init(&(*monitor)->condition, &attributes);
    pthread_condattr_destroy(&attributes);
#else
    pthread_cond_init(&(*monitor)->condition, NULL);
#endif
    return STATUS_OK;
}

void monitor_destroy(Monitor *monitor) {
    if (!monitor) return;
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
    memory_free(monitor);
}

void monitor_lock(Monitor *monitor) { pthread_mutex_lock(&monitor->mutex); }
void monitor_unlock(Monitor *monitor) { pthread_mutex_unlock(&monitor->mutex); }

void monitor_wait(Monitor *monitor, double seconds) {
    struct timespec now;
    clock_gettime(WAITING_CLOCK, &now);
    long long nanoseconds = now.tv_nsec + (long long)(MIN(seconds, LONGEST_WAIT) * 1e9);
    struct timespec until = {now.tv_sec + (time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &until);
}

void monitor_wake_all(Monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }
