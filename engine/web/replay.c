/* Makes a watched run again, unseen and with a time limit, to find the line at which it hung. The page keeps the
 * commands that changed the run, each with its step. All is in a worker, and ending the worker frees it. */
#include "base/limits.h"
#include "page.h"
#include "session/state.h"

static Session *session;
static Viewer *viewer;

static void order(CommandKind kind) { session_apply(session, &(Command){.kind = kind}); }

static bool hung(void) { return session->fault != FAULT_NONE && diagnostic_is(&session->reason, "limit/time"); }

/* A frame runs the scene's drawing, panels and measures. */
static void draw(void) {
    if (hung()) return;
    order(COMMAND_READY);
    packet_free(session_frame(session, viewer));
}

static Status verdict(void) {
    if (!hung()) return STATUS_OK;
    status_set_diagnostic(&session->reason);
    return STATUS_LIMIT;
}

EXPORTED(Status, web_replay_open, double seconds) {
    limit_set(LIMIT_MEMORY, WORKER_MEMORY);
    limit_set(LIMIT_TIME, seconds);
    TRY(session_create(&session, &(SceneOptions){.threads = 1}));
    return session_join(session, SENDER_LOCAL, &viewer);
}

/* Goes on to this step, unless the scene ends or fails before it. These two fail only with the time limit. */
EXPORTED(Status, web_replay_reach, double step, bool drawn) {
    if (drawn) draw();
    while (session->scene && !hung() && (double)session->scene->world->steps < step) {
        int64_t before = session->scene->world->steps;
        order(COMMAND_STEP);
        if (drawn) draw();
        if (session->scene->world->steps == before) break;
    }
    return verdict();
}

EXPORTED(Status, web_replay_apply, Packet *packet) {
    Command command;
    if (command_unpack(packet, &command) == STATUS_OK) session_apply(session, &command);
    packet_free(packet);
    while (session->timeline.seeking && !hung()) session_advance(session);
    return verdict();
}
