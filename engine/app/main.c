#include "app/commands.h"
#include "base/os/system.h"
#include "base/simd.h"
#include "base/text.h"

#include <stdio.h>

/* So that Ctrl-C in an endless loop shows where that is. */
static Status watched(Status (*command)(const Arguments *arguments), Arguments arguments) {
    system_catch_interrupt();
    if (SYSTEM_HAS_THREADS)
        TRY(watchdog_create(&arguments.options.watchdog, &(WatchdogOptions){.heeds_interrupt = true}));
    Status status = command(&arguments);
    watchdog_destroy(arguments.options.watchdog);
    return status;
}

static Status dispatch(const Arguments *arguments) {
    switch (arguments->command) {
    case COMMAND_WINDOW: return command_window(arguments);
    case COMMAND_RUN: return watched(command_run, *arguments);
    case COMMAND_CHECK: return watched(command_check, *arguments);
    case COMMAND_LIST: return command_list();
    case COMMAND_SWEEP: return command_sweep(arguments);
    case COMMAND_BENCH: return command_bench(arguments);
    case COMMAND_NEW: return command_new(arguments->scene);
    case COMMAND_VERSION: printf("throng %s (%s)\n", THRONG_VERSION, simd_name()); return STATUS_OK;
    default: arguments_print_help(arguments->topic); return STATUS_OK;
    }
}

int main(int count, char **words) {
    Arguments arguments;
    Status status = arguments_parse(&arguments, count, words);
    if (status == STATUS_OK) status = dispatch(&arguments);
    arguments_free(&arguments);
    if (status == STATUS_OK) status = check_standard_output();
    if (status == STATUS_OK) return system_interrupt_status();
    text_printf_line(stderr, "%s%s", status == STATUS_USAGE ? "throng: " : "", status_message());
    return status == STATUS_USAGE ? 2 : status == STATUS_STOPPED ? MAX(system_interrupt_status(), 1) : 1;
}
