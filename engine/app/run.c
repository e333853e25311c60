/* `throng run`: steps a scene with no window. */
#include "app/catalog.h"
#include "app/commands.h"
#include "app/saving.h"
#include "base/csv.h"
#include "base/os/system.h"
#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static const double PROGRESS_AFTER = 1, PROGRESS_EVERY = 0.2;

typedef struct {
    const Arguments *arguments;
    Scene *scene;
    FILE *csv;
    ARRAY(double) row; /* the CSV file has the measures that exist after setup */
    double began, stepping, next_progress;
    bool progress_shown;
} Run;

static Status csv_failure(const Run *run) {
    return FAIL(STATUS_ERROR, "%s: cannot write this file: %s", run->arguments->csv, strerror(errno));
}

static Status begin_csv(Run *run) {
    TRY(ARRAY_RESERVE(run->row, scene_measure_count(run->scene)));
    run->row.count = scene_measure_count(run->scene);
    run->csv = fopen(run->arguments->csv, "w");
    if (!run->csv) return csv_failure(run);
    const char **names = memory_new(run->row.count, sizeof *names);
    if (!names) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < run->row.count; i++) names[i] = scene_measure_name(run->scene, i);
    csv_measure_names(&(Csv){run->csv}, names, run->row.count);
    memory_free(names);
    return STATUS_OK;
}

/* Each row goes out whole and at once, so however the run ends, the file keeps all that was measured. */
static Status add_csv_row(Run *run) {
    if (!run->csv) return STATUS_OK;
    for (size_t i = 0; i < run->row.count; i++) TRY(scene_measure(run->scene, i, &run->row.items[i]));
    const World *world = scene_world(run->scene);
    csv_measure_row(&(Csv){run->csv}, world->steps, world_time(world), run->row.items, run->row.count);
    return fflush(run->csv) == 0 ? STATUS_OK : csv_failure(run);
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
    text_show_line(run->arguments->json ? stderr : stdout, line, size);
}

static void print_note(void *run, const char *line, size_t size) {
    clear_progress(run);
    text_show_line(stderr, line, size);
}

/* A long run's summary is worth having even if its snapshot fails. */
static Status finish(Run *run, int64_t steps) {
    Status saved = run->arguments->save ? saving_write(run->scene, run->arguments->save) : STATUS_OK;
    char reason[MESSAGE_SIZE];
    snprintf(reason, sizeof reason, "%s", status_message());
    if (run->arguments->png) TRY(picture_write(run->scene, run->arguments->framing, run->arguments->png));
    TRY(print_summary(run->scene, steps, run->stepping, run->arguments->json));
    return saved == STATUS_OK ? saved : FAIL(saved, "%s", reason);
}

static Status run_steps(Run *run) {
    if (run->arguments->csv) TRY(begin_csv(run));
    TRY(add_csv_row(run));
    int64_t first_step = scene_world(run->scene)->steps;
    run->began = system_seconds();
    run->next_progress = system_is_terminal(stderr) ? PROGRESS_AFTER : INFINITY;
    for (int64_t done = 0;
         done < run->arguments->steps && !scene_world(run->scene)->stopped && !system_interrupted();) {
        double before = system_seconds();
        TRY(scene_step(run->scene));
        run->stepping += system_seconds() - before;
        TRY(add_csv_row(run));
        show_progress(run, ++done);
    }
    clear_progress(run);
    return finish(run, scene_world(run->scene)->steps - first_step);
}

Status command_run(const Arguments *arguments) {
    Run run = {.arguments = arguments};
    SceneOptions options = arguments->options;
    options.print = print_from_scene;
    options.note = print_note;
    options.print_context = &run;
    if (arguments->save) TRY(saving_check_path(arguments->save));
    TRY(arguments->load ? saving_resume(&run.scene, arguments, &options)
                        : catalog_open(&run.scene, arguments->scene, &options));
    Status status = run_steps(&run);
    clear_progress(&run);
    if (run.csv && fclose(run.csv) != 0 && status == STATUS_OK) status = csv_failure(&run);
    ARRAY_FREE(run.row);
    scene_close(run.scene);
    return status;
}
