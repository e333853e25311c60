/* When each viewer gets a frame, and what goes into it. */
#include "base/os/clock.h"
#include "base/os/system.h"
#include "session/capture/capture.h"
#include "session/capture/inspect.h"
#include "session/stepping.h"

#include <assert.h>
#include <string.h>

/* In seconds. A frame for every step at 60 a second needs a little room. */
static const double FRAME_INTERVAL = 1. / 75, REPORT_INTERVAL = 0.1, SINGLE_STEP_GLIDE = 0.12;

/* The steps on the way to another moment are shown only if they take this many seconds. */
static const double SEEKING_UNSEEN = 0.3;

static double glide_of(const Session *session, const Viewer *viewer) {
    if (!session_is_running(session)) return SINGLE_STEP_GLIDE;
    const World *world = session->scene->world;
    double each = MAX(world->dt / session->speed, session->step_times.whole);
    return (double)(world->steps - viewer->shown_steps) * each + viewer->frame_seconds;
}

static void add_picture(Session *session, Viewer *viewer) {
    double began = work_seconds();
    viewer->draft.head.glide = glide_of(session, viewer);
    session_halt_on(session, capture_world(viewer));
    if (!session->overran) session_halt_on(session, capture_drawing(viewer));
    if (!session->overran) session_halt_on(session, capture_senses(viewer));
    update_mean(&viewer->frame_seconds, work_seconds() - began + viewer->packing_seconds);
}

static void add_report_if_due(Session *session, Viewer *viewer) {
    double began = system_seconds();
    bool same_measures = session->sampled_measures == scene_measure_count(session->scene);
    if (!viewer->report_stale && began < viewer->report_due && same_measures) return;
    session_sample(session);
    if (!session->overran) session_halt_on(session, capture_panels(viewer));
    session_halt_on(session, capture_report(viewer, &session->step_times, !session_is_running(session)));
    viewer->report_due = began + MAX(REPORT_INTERVAL, (system_seconds() - began) / WATCHING_SHARE);
}

static Status add_timeline(const Session *session, Draft *draft) {
    const Timeline *timeline = &session->timeline;
    draft->head.seed = session->scene->world->seed;
    draft->head.first_step = timeline_first_step(timeline);
    draft->head.last_step = timeline->last_step;
    draft->head.seeking = timeline->seeking;
    draft->head.earlier_code = session_code_checksum(session) != session->latest_code;
    return draft_append(draft, SECTION_TIMELINE, timeline->trouble, strlen(timeline->trouble));
}

static void add_scene(Session *session, Viewer *viewer) {
    if (!session_is_running(session)) session_sample(session);
    session->audience.served = viewer;
    add_picture(session, viewer);
    add_report_if_due(session, viewer);
    session->audience.served = NULL;
    session_halt_on(session, add_timeline(session, &viewer->draft));
}

Packet *session_frame(Session *session, Viewer *viewer) {
    assert(audience_find(&session->audience, viewer->sender) == viewer && viewer->scene == session->scene);
    if (!viewer_wants_frame(viewer)) return NULL;
    Draft *draft = &viewer->draft;
    session->shown = true;
    viewer->frame_due = system_seconds() + FRAME_INTERVAL;
    if (session->scene) add_scene(session, viewer);
    draft->head.speed = session->speed;
    draft->head.fault = session->fault;
    draft->head.commands = viewer->commands;
    Packet *packet = NULL;
    if (session->fault != FAULT_NONE)
        session_halt_on(session, draft_append(draft, SECTION_FAULT, &session->reason, sizeof session->reason));
    double began = work_seconds();
    session_halt_on(session, draft_pack(draft, &packet));
    viewer->packing_seconds = work_seconds() - began;
    if (!packet) return NULL;
    viewer->room--;
    viewer->stale = viewer->report_stale = false;
    return packet;
}

Packet *session_due_frame(Session *session, Viewer *viewer) {
    double due = viewer->frame_due + (session->timeline.seeking ? SEEKING_UNSEEN : 0);
    return system_seconds() >= due ? session_frame(session, viewer) : NULL;
}

double session_rest(const Session *session) {
    if (session->timeline.seeking) return 0;
    double due = session_step_due(session);
    EACH_VIEWER (viewer, &session->audience)
        if (viewer_wants_frame(viewer)) due = MIN(due, viewer->frame_due);
    return MAX(due - system_seconds(), 0);
}
