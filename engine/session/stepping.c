#include "session/stepping.h"

#include "base/os/system.h"

#include <assert.h>
#include <string.h>

/* Numbers that wait for a viewer's next frame. Steps stop when all viewers have the first many. One that is left
 * behind by the others loses the rows past the second. */
enum { PLENTY_SAMPLED = 6000, MAX_SAMPLED = 16 * PLENTY_SAMPLED };

static const double LONGEST_CATCH_UP = 0.1;

/* Seconds that measures may run over their share, so that one hiccup of the machine costs the plot no rows. */
static const double SAMPLE_GRACE = 0.5;

static Status read_measures(Session *session, size_t count) {
    Scene *scene = session->scene;
    TRY(ARRAY_RESERVE(session->sample, count + 2));
    double *row = session->sample.items;
    row[0] = (double)scene->world->steps;
    row[1] = world_time(scene->world);
    for (size_t i = 0; i < count; i++) TRY(scene_measure(scene, i, &row[i + 2]));
    return STATUS_OK;
}

static Status take_sample(Session *session) {
    size_t count = scene_measure_count(session->scene);
    /* Rows of another length could not be told apart. */
    if (count != session->sampled_measures) {
        EACH_VIEWER (viewer, &session->audience) draft_truncate(&viewer->draft, SECTION_SAMPLES, 0);
        audience_outdate(&session->audience, true);
    }
    session->sampled_measures = count;
    session->sampled_steps = session->scene->world->steps;
    double began = system_seconds();
    Status status = read_measures(session, count);
    session->sample_credit -= system_seconds() - began;
    TRY(status);
    EACH_VIEWER (viewer, &session->audience) {
        size_t waiting = draft_count(&viewer->draft, SECTION_SAMPLES);
        assert(waiting % (count + 2) == 0);
        if (waiting < MAX_SAMPLED) TRY(draft_append(&viewer->draft, SECTION_SAMPLES, session->sample.items, count + 2));
    }
    return STATUS_OK;
}

void session_sample(Session *session) {
    const Scene *scene = session->scene;
    bool is_new =
        session->sampled_steps != scene->world->steps || session->sampled_measures != scene_measure_count(scene);
    if (is_new && !session_is_halted(session) && !timeline_in_past(&session->timeline))
        session_halt_on(session, take_sample(session));
}

void session_step(Session *session, double allowed) {
    assert(session_can_step(session));
    if (session->sampled_steps < 0 || session->scene->world->steps < session->sampled_steps) session_sample(session);
    double before[PHASE_COUNT], began = system_seconds();
    memcpy(before, session->scene->world->runtime.seconds, sizeof before);
    if (session_can_step(session)) session_halt_on(session, timeline_step(&session->timeline));
    const World *world = session->scene->world;
    double took = system_seconds() - began;
    update_mean(&session->step_times.whole, took);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        update_mean(&session->step_times.phases[phase], MAX(world->runtime.seconds[phase] - before[phase], 0));
    if (world->steps == session->pause_at) session->speed = 0;
    audience_outdate(&session->audience, !session_is_running(session));
    /* A measure that takes a few microseconds is never worth skipping. */
    double earned = MAX(took, allowed) * WATCHING_SHARE + 2e-5;
    session->sample_credit = MIN(session->sample_credit + earned, MAX(earned, 0.05));
    if (session->sample_credit >= -SAMPLE_GRACE) session_sample(session);
}

/* Very quick steps could make samples faster than anyone reads them, and each frame would take longer. */
static bool outruns_all_viewers(const Session *session) {
    EACH_VIEWER (viewer, &session->audience)
        if (!viewer->stale || draft_count(&viewer->draft, SECTION_SAMPLES) <= PLENTY_SAMPLED) return false;
    return session->audience.first != NULL;
}

/* The world is shown as it begins, in case its first step is a long one. */
static bool awaits_first_frame(const Session *session) {
    EACH_VIEWER (viewer, &session->audience)
        if (!session->shown && viewer_wants_frame(viewer)) return true;
    return false;
}

double session_step_due(const Session *session) {
    return session_is_running(session) && !outruns_all_viewers(session) ? session->step_due : INFINITY;
}

void session_advance(Session *session) {
    double now = system_seconds();
    if (session->timeline.seeking) {
        session_halt_on(session, timeline_catch_up(&session->timeline));
        audience_outdate(&session->audience, true);
    } else if (now >= session_step_due(session) && !awaits_first_frame(session)) {
        double allowed = session->scene->world->dt / session->speed;
        session->step_due = MAX(session->step_due, now - LONGEST_CATCH_UP) + allowed;
        session_step(session, allowed);
    }
}
