/* A session's life: its scene, its viewers and its fault. */
#include "base/bytes.h"
#include "session/bindings.h"
#include "session/capture/inspect.h"
#include "session/state.h"

#include <assert.h>
#include <stdio.h>

static void print_from_scene(void *session, const char *line, size_t size) {
    EACH_VIEWER (viewer, &((Session *)session)->audience) viewer_print(viewer, 'p', line, size);
}

static void warn_of_slow_rule(void *session, const char *line, size_t size) {
    EACH_VIEWER (viewer, &((Session *)session)->audience) viewer_print(viewer, 'w', line, size);
}

static Status take_restored(void *session, Scene *scene) { return session_replace_scene(session, scene); }

Status session_create(Session **created, const SceneOptions *options) {
    Session *session = *created = memory_new(1, sizeof *session);
    if (!session) return FAIL_NO_MEMORY();
    session->options = *options;
    session->options.settings = NULL;
    session->options.setting_count = 0;
    session->options.print = print_from_scene;
    session->options.slow_note = warn_of_slow_rule;
    session->options.print_context = session;
    session->sampled_steps = -1;
    session->timeline = (Timeline){&session->scene, &session->options, take_restored, session};
    return STATUS_OK;
}

void session_forget_settings(Session *session) {
    for (size_t i = 0; i < session->settings.count; i++) memory_free((char *)session->settings.items[i].name);
    session->options.setting_count = session->settings.count = 0;
}

void session_destroy(Session *session) {
    if (!session) return;
    scene_close(session->scene);
    while (session->audience.first) session_leave(session, session->audience.first);
    timeline_free(&session->timeline);
    session_forget_settings(session);
    ARRAY_FREE(session->settings);
    ARRAY_FREE(session->sample);
    memory_free(session);
}

Status session_join(Session *session, Sender sender, Viewer **joined) {
    *joined = NULL;
    if (audience_find(&session->audience, sender)) return FAIL(STATUS_USAGE, "this sender is watching already.");
    Viewer *viewer = *joined = memory_new(1, sizeof *viewer);
    if (!viewer) return FAIL_NO_MEMORY();
    viewer_begin(viewer);
    viewer->sender = sender;
    if (session->scene) viewer_watch(viewer, session->scene);
    viewer->stale = viewer->report_stale = session->scene || session->fault != FAULT_NONE;
    viewer->next = session->audience.first;
    session->audience.first = viewer;
    return STATUS_OK;
}

void session_leave(Session *session, Viewer *viewer) {
    assert(audience_find(&session->audience, viewer->sender) == viewer && !session->audience.served);
    Viewer **link = &session->audience.first;
    while (*link != viewer) link = &(*link)->next;
    *link = viewer->next;
    viewer_free(viewer);
    memory_free(viewer);
}

void session_set_fault(Session *session, Fault fault) {
    session->fault = fault;
    session->overran &= fault != FAULT_NONE;
    if (fault != FAULT_NONE) session->reason = *status_diagnostic();
    audience_outdate(&session->audience, true);
}

void session_halt_on(Session *session, Status status) {
    session->overran |= status == STATUS_STOPPED || status == STATUS_LIMIT;
    if (status != STATUS_OK && !session_is_halted(session)) session_set_fault(session, FAULT_RUN);
}

Status session_replace_scene(Session *session, Scene *scene) {
    assert(scene != session->scene);
    Status status = bindings_open(scene);
    scene_close(status == STATUS_OK ? session->scene : scene);
    TRY(status);
    session->scene = scene;
    scene->observer = (Observer){&session->audience, spy_on_method, inspects_species};
    EACH_VIEWER (viewer, &session->audience) {
        viewer_watch(viewer, scene);
        viewer->inspected = find_living_agent(scene->world, viewer->inspected.id);
    }
    return STATUS_OK;
}

uint64_t session_code_checksum(const Session *session) {
    SceneSource source = scene_source(session->scene);
    return span_checksum((Span){source.text, source.size});
}
