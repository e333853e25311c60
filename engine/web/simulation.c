/* The scene's side of the wire, in a worker. Ending the worker frees it. */
#include "base/limits.h"
#include "page.h"
#include "session/session.h"

static Session *session;
static Viewer *viewer;

/* Half of the module's most, which leaves room for the gaps between blocks. */
static const double MAX_MEMORY = 512 << 20;

EXPORTED(Status, web_simulation_open, void) {
    limit_set(LIMIT_MEMORY, MAX_MEMORY);
    TRY(session_create(&session, &(SceneOptions){.threads = 1}));
    return session_join(session, SENDER_LOCAL, &viewer);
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
