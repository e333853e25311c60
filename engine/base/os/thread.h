/* Threads, and the locks between them. */
#pragma once
#include "base/status.h"

#include <stdbool.h>

#if defined(__EMSCRIPTEN__)
enum { SYSTEM_HAS_THREADS = false };
#else
enum { SYSTEM_HAS_THREADS = true };
#endif

typedef struct Thread Thread;

/* Threads get a stack deep enough for Lua on every platform. */
Status thread_start(Thread **thread, void (*run)(void *context), void *context);
void thread_join(Thread *thread);

/* A mutex with a condition variable. */
typedef struct Monitor Monitor;

Status monitor_create(Monitor **monitor);
void monitor_destroy(Monitor *monitor); /* may be NULL */
void monitor_lock(Monitor *monitor);
void monitor_unlock(Monitor *monitor);

/* Lets go of the lock until it is woken or `seconds` have passed. It may return early, so look at the condition. */
void monitor_wait(Monitor *monitor, double seconds);
void monitor_wake_all(Monitor *monitor);
