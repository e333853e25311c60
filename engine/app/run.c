/* `throng run`: steps a scene with no window. Whatever ends the run between two steps, its files are still written. */
#include "app/catalog.h"
#include "app/commands.h"
#include "app/destinations.h"
#include "app/run_plots.h"
#include "app/run_table.h"
#include "app/saving.h"
#include "base/files.h"
#include "base/os/replace.h"
#include "base/os/system.h"
#include "base/text.h"

#include <inttypes.h>

static const double PROGRESS_AFTER = 1, PROGRESS_EVERY = 0.2;

typedef struct {
    const Arguments *arguments;
    Scene *scene;
    RunTable table;
    RunPlots plots;
    FILE *report; /* for the summary */
    double began, stepping, next_progress;
    bool progress_shown, reads_output;
    Status failure; /* the first, which ends the run */
    Diagnostic reason;
} Run;

static bool succeeds(Run *run, Status status) {
    if (status != STATUS_OK && run->failure == STATUS_OK) {
        run->failure = status;
        run->reason = *status_diagnostic();
    }
    return status == STATUS_OK;
}

/* The failure is kept here, since the scene can catch its own. */
static Status check_input(void *context, const char *path, const Text *bytes) {
    Run *run = context;
    Status status = bytes ? destinations_check_input(run->arguments, path) : STATUS_OK;
    run->reads_output |= !succeeds(run, status);
    return status;
}

static void clear_progress(Run *run) {
    if (run->progress_shown) fputs("\r\033[K", stderr);
    run->progress_shown = false;
}

static void show_progress(Run *run, int64_t done) {
    double elapsed = system_seconds() - run->began, share = (double)done / (double)run->arguments->steps;
    if (elapsed < run->next_progress) return;
    fprintf(stderr, "\rstep %" PRId64 " of %" PRId64 " (%.0f%%), %.0f s left\033[K", done, run->arguments->steps,
            share * 100, elapsed / share - elapsed);
    run->progress_shown = true;
    run->next_progress = elapsed + PROGRESS_EVERY;
}

static void print_from_scene(void *context, const char *line, size_t size) {
    Run *run = context;
    clear_progress(run);
    FILE *file = run->arguments->json ? stderr : run->report;
    text_show_line(file, line, size);
    if (file == stdout) succeeds(run, check_standard_output());
}

static void print_note(void *run, const char *line, size_t size) {
    clear_progress(run);
    text_show_line(stderr, line, size);
}

/* Each is tried, whatever became of the others. */
static void write_results(Run *run, int64_t steps) {
    const Arguments *arguments = run->arguments;
    if (arguments->save) {
        system_hold_interrupt(true);
        Status saved = saving_write(run->scene, arguments->save);
        system_hold_interrupt(false);
        if (saved != STATUS_OK && run->failure != STATUS_OK) text_printf_line(stderr, "%s", status_message());
        succeeds(run, saved);
    }
    if (arguments->png) succeeds(run, picture_write(run->scene, arguments->framing, arguments->png));
    succeeds(run, run_plots_write(&run->plots));
    if (run->failure == STATUS_OK || arguments->save)
        succeeds(run, print_summary(run->report, run->scene, steps, run->stepping, arguments->json));
}

static Status run_steps(Run *run) {
    const Arguments *arguments = run->arguments;
    const World *world = scene_world(run->scene);
    TRY(run_plots_open(&run->plots, run->scene, arguments));
    if (arguments->csv) TRY(run_table_open(&run->table, run->scene, arguments));
    int64_t first_step = world->steps;
    run->began = system_seconds();
    bool rows_on_screen = run->table.file && system_is_terminal(run->table.file);
    run->next_progress = system_is_terminal(stderr) && !rows_on_screen ? PROGRESS_AFTER : INFINITY;
    for (int64_t done = 0;
         done < arguments->steps && !world->stopped && !system_interrupted() && run->failure == STATUS_OK;) {
        double before = system_seconds();
        TRY(scene_step(run->scene));
        run->stepping += system_seconds() - before;
        if (arguments->csv) succeeds(run, run_table_add(&run->table));
        succeeds(run, run_plots_add(&run->plots));
        show_progress(run, ++done);
    }
    clear_progress(run);
    if (!run->reads_output) write_results(run, world->steps - first_step);
    return STATUS_OK;
}

static Status prepare_files(const Arguments *arguments) {
    TRY(destinations_check(arguments));
    if (arguments->csv && !destinations_csv_is_stdout(arguments)) TRY(replace_file_check(arguments->csv));
    if (arguments->png) TRY(replace_file_check(arguments->png));
    if (!arguments->save) return STATUS_OK;
    system_catch_termination();
    if (arguments->csv) system_survive_size_limit();
    return replace_file_check(arguments->save);
}

Status command_run(const Arguments *arguments) {
    TRY(prepare_files(arguments));
    Run run = {.arguments = arguments, .report = destinations_csv_is_stdout(arguments) ? stderr : stdout};
    SceneOptions options = arguments->options;
    options.print = print_from_scene;
    options.note = options.slow_note = print_note;
    options.print_context = &run;
    files_observe(check_input, &run);
    Status opened = arguments->load ? saving_resume(&run.scene, arguments, &options)
                                    : catalog_open(&run.scene, arguments->scene, &options);
    if (succeeds(&run, opened) && !run.reads_output) succeeds(&run, run_steps(&run));
    clear_progress(&run);
    if (run.reads_output && run_table_undo(&run.table) != STATUS_OK) text_printf_line(stderr, "%s", status_message());
    succeeds(&run, run_table_close(&run.table));
    run_plots_close(&run.plots);
    if (opened == STATUS_OK) scene_close(run.scene);
    files_observe(NULL, NULL);
    if (run.failure != STATUS_OK) status_set_diagnostic(&run.reason);
    return run.failure;
}
