/* The scene's side of the wire, in a worker. Ending the worker frees it. */
#include "base/limits.h"
#include "page.h"
#include "session/state.h"

static Session *session;
static Viewer *viewer;

EXPORTED(Status, web_simulation_open, void) {
    limit_set(LIMIT_MEMORY, WORKER_MEMORY);
    TRY(session_create(&session, &(SceneOptions){.threads = 1}));
    return session_join(session, SENDER_LOCAL, &viewer);
}

/* The step at which this command would change the run, or -1 if a replay can do without it. */
EXPORTED(double, web_simulation_step_of, const Packet *packet) {
    Command command;
    if (command_unpack(packet, &command) != STATUS_OK) return -1;
    switch (command.kind) {
    case COMMAND_SETTING:
    case COMMAND_OPEN:
    case COMMAND_RELOAD:
    case COMMAND_PARAM:
    case COMMAND_MESSAGE:
    case COMMAND_SEEK:
    case COMMAND_LOAD: return session->scene ? (double)session->scene->world->steps : 0;
    default: return -1;
    }
}

EXPORTED(void, web_simulation_apply, Packet *packet) {
    Command command;
    if (command_unpack(packet, &command) == STATUS_OK) session_apply(session, &command);
    packet_free(packet);
}

/* Gives the seconds until it is due again, unless a command comes first. */
EXPORTED(double, web_simulation_advance, void) {
    session_advance(session);
    Packet *frame = session_due_frame(session, viewer);
    if (frame) page_send(frame->bytes, frame->size);
    packet_free(frame);
    return session_rest(session);
}
