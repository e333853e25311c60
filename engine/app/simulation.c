#include "app/simulation.h"

#include "base/os/system.h"
#include "base/os/thread.h"
#include "session/session.h"

#include <stdatomic.h>

static const double CLOSING_PATIENCE = 1.5, SHORTEST_STOPPED_CALL = 0.1;

struct Simulation {
    Session *session;
    Viewer *viewer;
    Channel *commands, *frames;
    Packet *farewell; /* made beforehand, so that leaving cannot fail */
    Thread *thread;
    Watchdog *watchdog;
    atomic_bool left, ended, stuck;
    Diagnostic stuck_reason;
    Simulation *next;
};

/* Waits for the first, and takes no more than a slice of time, so that a flood of commands cannot stop the frames. */
static void take_commands(Simulation *simulation) {
    Packet *packet = channel_take(simulation->commands, session_rest(simulation->session));
    for (double until = system_seconds() + 0.05; packet;) {
        Command command;
        if (!simulation->left && command_unpack(packet, &command) == STATUS_OK)
            session_apply(simulation->session, &command);
        packet_free(packet);
        packet = system_seconds() < until ? channel_take(simulation->commands, 0) : NULL;
    }
}

static void simulate(void *context) {
    Simulation *simulation = context;
    for (take_commands(simulation); !simulation->left; take_commands(simulation)) {
        session_advance(simulation->session);
        Packet *frame = session_due_frame(simulation->session, simulation->viewer);
        if (!frame) continue;
        channel_put(simulation->frames, frame);
        if (!simulation->left) display_wake();
    }
    session_destroy(simulation->session);
    simulation->session = NULL;
    simulation->ended = true;
}

static void destroy(Simulation *simulation) {
    if (simulation->thread) thread_join(simulation->thread);
    session_destroy(simulation->session);
    watchdog_destroy(simulation->watchdog);
    channel_destroy(simulation->commands);
    channel_destroy(simulation->frames);
    packet_free(simulation->farewell);
    memory_free(simulation);
}

static void retire(Simulations *simulations) {
    Simulation *simulation = simulations->current;
    if (!simulation) return;
    simulation->left = true;
    channel_put(simulation->commands, simulation->farewell);
    simulation->farewell = NULL;
    simulation->next = simulations->retired;
    simulations->retired = simulation;
    simulations->current = NULL;
}

static void bury_ended(Simulations *simulations) {
    for (Simulation **link = &simulations->retired; *link;) {
        Simulation *simulation = *link;
        if (simulation->ended) {
            *link = simulation->next;
            destroy(simulation);
        } else {
            watchdog_stop(simulation->watchdog);
            link = &simulation->next;
        }
    }
}

static void on_stuck(void *context, const Diagnostic *reason) {
    Simulation *simulation = context;
    if (simulation->stuck || simulation->left) return;
    simulation->stuck_reason = *reason;
    simulation->stuck = true;
    display_wake();
}

static Status start(Simulation *simulation, const SceneOptions *given) {
    TRY(watchdog_create(&simulation->watchdog, &(WatchdogOptions){on_stuck, simulation}));
    SceneOptions options = *given;
    options.watchdog = simulation->watchdog;
    /* The window's settings may come from someone else's snapshot, so only the command line names files. */
    options.typed = given;
    TRY(session_create(&simulation->session, &options));
    TRY(session_join(simulation->session, SENDER_LOCAL, &simulation->viewer));
    TRY(channel_create(&simulation->commands));
    TRY(channel_create(&simulation->frames));
    TRY(command_pack(&(Command){COMMAND_QUIT}, &simulation->farewell));
    return thread_start(&simulation->thread, simulate, simulation);
}

static Status renew(void *context) {
    Simulations *simulations = context;
    Simulation *simulation = memory_new(1, sizeof *simulation);
    if (!simulation) return FAIL_NO_MEMORY();
    Status status = start(simulation, &simulations->options);
    if (status != STATUS_OK) {
        destroy(simulation);
        return status;
    }
    retire(simulations);
    simulations->current = simulation;
    return STATUS_OK;
}

static void send(void *context, Packet *command) { channel_put(((Simulations *)context)->current->commands, command); }

static Packet *receive(void *context) {
    Simulations *simulations = context;
    bury_ended(simulations);
    return simulations->current ? channel_take(simulations->current->frames, 0) : NULL;
}

static void stop(void *context) {
    Simulation *simulation = ((Simulations *)context)->current;
    if (simulation && watchdog_busy_seconds(simulation->watchdog) > SHORTEST_STOPPED_CALL)
        watchdog_stop(simulation->watchdog);
}

static const Diagnostic *stuck(void *context) {
    const Simulation *simulation = ((Simulations *)context)->current;
    return simulation && simulation->stuck ? &simulation->stuck_reason : NULL;
}

Connection simulations_link(Simulations *simulations) {
    return (Connection){simulations, renew, send, receive, stop, stuck};
}

void simulations_close(Simulations *simulations) {
    retire(simulations);
    for (double until = system_seconds() + CLOSING_PATIENCE; simulations->retired && system_seconds() < until;) {
        packet_free(channel_take(simulations->retired->frames, 0.002));
        bury_ended(simulations);
    }
}
