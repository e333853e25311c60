#define _GNU_SOURCE
#include "base/os/cancel.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#ifdef __EMSCRIPTEN__

bool system_on_thread_signal(void (*handler)(void)) { return false; }
void system_signal_thread(uintptr_t thread) {}

#else

/* Programs rarely use this signal, debuggers pass it on, and a stray one is ignored. */
enum { THREAD_SIGNAL = SIGURG };

static void (*_Atomic signal_handler)(void);

static void on_signal(int signal_number) {
    int interrupted_errno = errno;
    signal_handler();
    errno = interrupted_errno;
}

bool system_on_thread_signal(void (*handler)(void)) {
    signal_handler = handler;
    return sigaction(THREAD_SIGNAL, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL) == 0;
}

void system_signal_thread(uintptr_t thread) { pthread_kill((pthread_t)thread, THREAD_SIGNAL); }

#endif

uintptr_t system_this_thread(void) { return (uintptr_t)pthread_self(); }

void system_admit_signals(void) { poll(NULL, 0, 0); }

void system_nap(double seconds) { poll(NULL, 0, (int)(seconds * 1000)); }

void system_exit_now(int status) { _exit(status); }
