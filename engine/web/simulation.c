/* The scene's side of the wire, in a worker. Ending the worker frees it. */
#include "base/limits.h"
#include "page.h"
#include "session/live.h"

static Live *live;

/* Half of the module's most, which leaves room for the gaps between blocks. */
static const double MAX_MEMORY = 512 << 20;

EXPORTED(Status, web_simulation_open, void) {
    limit_set(LIMIT_MEMORY, MAX_MEMORY);
    return live_create(&live, &(SceneOptions){.threads = 1});
}

EXPORTED(void, web_simulation_apply, Packet *packet) {
    Command command;
    if (command_unpack(packet, &command) == STATUS_OK) live_apply(live, &command);
    packet_free(packet);
}

/* Gives the seconds until it is due again, unless a command comes first. */
EXPORTED(double, web_simulation_advance, void) {
    Packet *frame = live_advance(live);
    if (frame) page_send(frame->bytes, frame->size);
    packet_free(frame);
    return live_rest(live);
}
