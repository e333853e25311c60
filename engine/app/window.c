/* `throng [SCENE]`: the frame loop. It sleeps whenever nothing on the screen would change. */
#include "app/catalog.h"
#include "app/commands.h"
#include "app/saving.h"
#include "app/simulation.h"
#include "base/os/process.h"
#include "base/os/system.h"

typedef struct {
    Display *display;
    Ui *ui;
    Canvas canvas;
    double draw_due; /* drawing oftener than the screen shows would be wasted */
    Process subprocess;
} Window;

static Status start_subprocess(void *subprocess, const char *const *words) {
    return process_start_program(subprocess, words);
}
static bool listen_to_subprocess(void *subprocess, char *said, size_t size) {
    return process_listen(subprocess, said, size);
}
static void stop_subprocess(void *subprocess) { process_end(subprocess); }

static Status take_inputs(Window *window, double wait) {
    Input input;
    for (; display_input(window->display, wait, &input); wait = 0) TRY(ui_input(window->ui, &input));
    return STATUS_OK;
}

static Status draw(Window *window) {
    double interval = display_interval(window->display);
    window->draw_due = MAX(window->draw_due, system_seconds() - interval / 2) + interval;
    TRY(display_fit(window->display, &window->canvas));
    TRY(ui_draw(window->ui, &window->canvas));
    return display_show(window->display, &window->canvas);
}

static Status run_frames(Window *window) {
    for (;;) {
        UiWish wish;
        TRY(ui_update(window->ui, &wish));
        if (wish.quit) return STATUS_OK;
        double early = window->draw_due - system_seconds();
        if (wish.draw && early < 0.001) TRY(draw(window));
        TRY(take_inputs(window, wish.draw ? MAX(early, 0) : wish.wait));
    }
}

static Status open_and_run(Window *window, Simulations *simulations, const Arguments *arguments) {
    TRY(display_open(&window->display));
    UiSubprocess subprocess = {&window->subprocess, start_subprocess, listen_to_subprocess, stop_subprocess};
    TRY(ui_open(&window->ui, &(UiOptions){simulations_link(simulations), window->display, &BUILT_IN_SCENES,
                                          arguments->load ? arguments->load : arguments->scene, arguments->options.seed,
                                          subprocess}));
    for (size_t i = 0; i < arguments->settings.count; i++)
        TRY(ui_set(window->ui, arguments->settings.items[i].name, arguments->settings.items[i].value));
    return run_frames(window);
}

Status command_window(const Arguments *arguments) {
    if (arguments->load) {
        Scene *trial;
        TRY(saving_resume(&trial, arguments, &arguments->options));
        scene_close(trial);
    } else if (arguments->scene) {
        SceneFile file;
        TRY(catalog_read(arguments->scene, &file));
        catalog_release(&file);
    }
    /* Static, since a stuck scene outlives this call. */
    static Simulations simulations;
    simulations.options = arguments->options;
    memory_exempt_thread();
    Window window = {0};
    Status status = open_and_run(&window, &simulations, arguments);
    process_end(&window.subprocess);
    ui_close(window.ui);
    simulations_close(&simulations);
    display_close(window.display);
    canvas_free(&window.canvas);
    return status;
}
