/* The inside of a session. Its timeline and all of its viewers always refer to its one scene. */
#pragma once
#include "session/session.h"
#include "session/timeline.h"
#include "session/viewer.h"

/* Measures, and each viewer's reports, may take this share of the time. Slow ones are taken less often. */
static const double WATCHING_SHARE = 0.15;

struct Session {
    SceneOptions options;
    ARRAY(Setting) settings; /* owns their strings */
    Scene *scene;            /* NULL until one has opened */
    uint64_t latest_code;    /* a checksum of what was last opened or reloaded */
    Timeline timeline;
    Audience audience;
    bool shown; /* a frame has been made */

    double speed, step_due;
    int64_t pause_at; /* a step, or 0 */
    StepTimes step_times;

    ARRAY(double) sample; /* the latest: the step, the time and each measure */
    int64_t sampled_steps;
    size_t sampled_measures;
    double sample_credit;

    Fault fault;
    bool overran;      /* it had to be stopped, so frames do without its drawing and panels until it goes on */
    Diagnostic reason; /* for the fault */
};

static inline bool session_is_halted(const Session *session) {
    return session->fault != FAULT_NONE && session->fault != FAULT_RELOAD;
}

static inline bool session_can_step(const Session *session) {
    return session->scene && !session_is_halted(session) && !session->scene->world->stopped;
}

static inline bool session_is_running(const Session *session) {
    return session->speed > 0 && session_can_step(session);
}

/* With the reason in status_message(). */
void session_set_fault(Session *session, Fault fault);

/* Halts unless all is well. The first error stands, since later ones tend to follow from it. */
void session_halt_on(Session *session, Status status);

/* Closes the scene, and goes on with this one. If that fails, this one is closed and nothing has changed. */
Status session_replace_scene(Session *session, Scene *scene);

uint64_t session_code_checksum(const Session *session);
void session_forget_settings(Session *session);
