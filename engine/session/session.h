/* A scene that is being watched: commands go in, and frames come out. This is the simulation's whole side of the wire.
 *
 * A session owns the scene, its timeline and its speed. Any number of viewers watch it, each with its own view,
 * inspected agent, trails and rate of frames. What a viewer looks at never changes the run, and one that takes no
 * frames holds up no other. A session starts no thread and never waits, so its owner chooses between a thread and an
 * event loop. One thread at a time may use it. */
#pragma once
#include "script/scene.h"
#include "wire/command.h"

typedef struct Session Session;
typedef struct Viewer Viewer;

/* The options serve for every scene that it opens, except that the seed and the settings come as commands. */
Status session_create(Session **session, const SceneOptions *options);
void session_destroy(Session *session);

/* Adds the viewer that gets this sender's answers. It lasts until it leaves or the session is destroyed. */
Status session_join(Session *session, Sender sender, Viewer **viewer);
void session_leave(Session *session, Viewer *viewer);

/* Whatever goes wrong shows as a fault in the next frames. A sender that is no viewer can still change the run: who may
 * send what is for the caller to decide. */
void session_apply(Session *session, const Command *command);

/* Takes a step if one is due. */
void session_advance(Session *session);

/* Gives a frame if the viewer's next one is due, which the caller then owns, and otherwise NULL. */
Packet *session_due_frame(Session *session, Viewer *viewer);

/* Likewise, but at once, if anything has changed and the viewer has room for it. */
Packet *session_frame(Session *session, Viewer *viewer);

/* Seconds until a step or any viewer's frame is due, unless a command comes first. It may be infinite. */
double session_rest(const Session *session);
