/* What each command does to a session, or to its sender's viewer. */
#include "base/files.h"
#include "base/os/system.h"
#include "session/messages.h"
#include "session/reload.h"
#include "session/stepping.h"

#include <assert.h>
#include <string.h>

static Status keep_setting(Session *session, const Command *command) {
    size_t name_size = strlen(command->name) + 1, at = 0;
    while (at < session->settings.count && strcmp(session->settings.items[at].name, command->name) != 0) at++;
    TRY(ARRAY_RESERVE(session->settings, at + 1));
    session->options.settings = session->settings.items;
    char *both = memory_new(name_size + command->text_size + 1, 1);
    if (!both) return FAIL_NO_MEMORY();
    memcpy(both, command->name, name_size);
    memcpy(both + name_size, command->text, command->text_size);
    if (at < session->settings.count) memory_free((char *)session->settings.items[at].name);
    session->settings.items[at] = (Setting){both, both + name_size};
    session->options.setting_count = session->settings.count = MAX(session->settings.count, at + 1);
    return STATUS_OK;
}

static void begin_run(Session *session) {
    EACH_VIEWER (viewer, &session->audience) viewer->inspected = (Agent){0};
    session->latest_code = session_code_checksum(session);
    session->sampled_steps = -1;
    /* From now on the settings only meet new code and checkpoints, which they need not suit. */
    session->options.forgiving = true;
    timeline_restart(&session->timeline);
}

static SceneSource source_in(const Command *command) {
    return (SceneSource){command->name, command->text, command->text_size, command->numbers[1] != 0};
}

static void open_scene(Session *session, const Command *command) {
    session->options.seed = command->whole;
    session->options.forgiving = command->numbers[0] == 0;
    SceneSource source = source_in(command);
    Scene *scene;
    Status status = scene_open(&scene, &source, &session->options);
    if (status == STATUS_OK) status = session_replace_scene(session, scene);
    session_set_fault(session, status == STATUS_OK ? FAULT_NONE : status == STATUS_USAGE ? FAULT_USAGE : FAULT_RUN);
    if (status == STATUS_OK) begin_run(session);
}

static void answer(void *sender, char tone, const char *line, size_t size) {
    if (sender) viewer_print(sender, tone, line, size);
}

/* A snapshot that cannot be made or read leaves the run as it is. */
static void warn_on(Viewer *sender, Status status) {
    if (status != STATUS_OK) answer(sender, 'w', status_message(), strlen(status_message()));
}

static void tell_scene(Session *session, Viewer *sender, const Command *command) {
    Delivery delivery = {*command, sender ? sender->inspected : (Agent){0}, answer, sender};
    double began = system_seconds();
    session->audience.served = sender;
    Status status = messages_deliver(session->scene, &delivery);
    session->audience.served = NULL;
    session_halt_on(session, status);
    if (status != STATUS_OK || command->kind == COMMAND_RELOAD)
        timeline_add_leap(&session->timeline);
    else if (!delivery.only_looked)
        timeline_add_command(&session->timeline, command, delivery.inspected, system_seconds() - began);
}

static void reload(Session *session, Viewer *sender, const Command *command) {
    Fault fault;
    SceneSource source = source_in(command);
    if (reload_scene(session->scene, &source, &session->options, &fault) != STATUS_OK) {
        session_set_fault(session, fault == FAULT_RELOAD && session_is_halted(session) ? session->fault : fault);
        return;
    }
    session_set_fault(session, FAULT_NONE);
    session->latest_code = session_code_checksum(session);
    tell_scene(session, sender, command);
}

static Status save(Viewer *viewer) {
    Draft *draft = &viewer->draft;
    Bytes snapshot;
    TRY(scene_save(viewer->scene, &snapshot));
    draft->head.saved_step = viewer->scene->world->steps;
    draft_truncate(draft, SECTION_SNAPSHOT, 0);
    Status status = draft_append(draft, SECTION_SNAPSHOT, snapshot.items, snapshot.count);
    ARRAY_FREE(snapshot);
    return status;
}

static Status announce_loaded(Viewer *viewer) {
    Draft *draft = &viewer->draft;
    SceneSource source = scene_source(viewer->scene);
    draft_truncate(draft, SECTION_SAMPLES, 0);
    draft_truncate(draft, SECTION_SOURCE, 0);
    TRY(draft_append(draft, SECTION_SOURCE, source.name, strlen(source.name) + 1));
    return draft_append(draft, SECTION_SOURCE, source.text, source.size);
}

static Status load(Session *session, const Command *command) {
    char folder[PATH_SIZE];
    bool keeps_settings = command->numbers[0] != 0;
    SceneOptions options = session->options;
    if (!keeps_settings) options.setting_count = 0;
    Scene *scene;
    TRY(scene_restore(&scene, &(SceneSource){command->name, command->text, command->text_size},
                      (Restoring){files_folder_of(command->name, folder) ? folder : NULL}, &options));
    TRY(session_replace_scene(session, scene));
    if (!keeps_settings) session_forget_settings(session);
    session->options.seed = scene->world->seed;
    session->speed = 0;
    session_set_fault(session, FAULT_NONE);
    begin_run(session);
    EACH_VIEWER (viewer, &session->audience) TRY(announce_loaded(viewer));
    return STATUS_OK;
}

static void retry(Session *session) {
    if (session->scene && session->fault == FAULT_RUN) session_set_fault(session, FAULT_NONE);
}

static void seek(Session *session, int64_t step) {
    retry(session);
    EACH_VIEWER (viewer, &session->audience) viewer->frame_due = MAX(viewer->frame_due, system_seconds());
    session_halt_on(session, timeline_seek(&session->timeline, step));
}

/* Returns false if the command is not about one viewer. */
static bool apply_to_viewer(Viewer *viewer, const Command *command) {
    const double *numbers = command->numbers;
    switch (command->kind) {
    case COMMAND_VIEW:
        if (viewer)
            viewer_look_at(viewer, (View){vec(numbers[0], numbers[1], 0), vec(numbers[2], numbers[3], 0), numbers[4]});
        return true;
    case COMMAND_READY:
        if (viewer) viewer->room++;
        return true;
    case COMMAND_SHOW:
        if (viewer) viewer->extras = (unsigned)command->whole;
        break;
    case COMMAND_SAVE:
        if (viewer && viewer->scene) warn_on(viewer, save(viewer));
        break;
    case COMMAND_QUIT: break;
    default: return false;
    }
    if (viewer) viewer->stale = viewer->report_stale = true;
    return true;
}

static void apply_to_run(Session *session, Viewer *sender, const Command *command) {
    audience_outdate(&session->audience, true);
    switch (command->kind) {
    case COMMAND_SETTING: session_halt_on(session, keep_setting(session, command)); break;
    case COMMAND_OPEN:
        if (!session->scene) open_scene(session, command);
        break;
    case COMMAND_RELOAD:
        if (session->scene) reload(session, sender, command);
        break;
    case COMMAND_PARAM:
    case COMMAND_MESSAGE:
        if (command->kind == COMMAND_PARAM) session_halt_on(session, keep_setting(session, command));
        if (session->scene) tell_scene(session, sender, command);
        break;
    case COMMAND_PLAY:
        session->speed = command->numbers[0];
        session->pause_at = command->whole;
        session->step_due = system_seconds();
        if (session->speed > 0) retry(session);
        break;
    case COMMAND_STEP:
        retry(session);
        if (session_can_step(session)) session_step(session, 0);
        break;
    case COMMAND_SEEK:
        if (session->scene) seek(session, command->whole);
        break;
    case COMMAND_LOAD: warn_on(sender, load(session, command)); break;
    default: assert(!"a command is about a viewer or about the run");
    }
}

void session_apply(Session *session, const Command *command) {
    assert(!session->audience.served);
    Viewer *sender = audience_find(&session->audience, command->sender);
    if (sender) sender->commands++;
    if (!apply_to_viewer(sender, command)) apply_to_run(session, sender, command);
}
