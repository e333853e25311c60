/* A scene that someone is watching: commands go in, and frames come out. This is the simulation's whole side of the
 * wire. It starts no thread and never waits, so its owner chooses between a thread and an event loop. */
#pragma once
#include "script/scene.h"
#include "wire/command.h"

typedef struct Live Live;

/* The options serve for every scene that it opens, except that the seed and the settings come as commands. */
Status live_create(Live **live, const SceneOptions *options);
void live_destroy(Live *live);

/* Whatever goes wrong shows as a fault in the next frame. */
void live_apply(Live *live, const Command *command);

/* Takes a step if one is due. Gives a frame if one is due, which the caller then owns, and otherwise NULL. */
Packet *live_advance(Live *live);

/* Gives a frame at once, if anything has changed and the window has room for it. */
Packet *live_frame(Live *live);

/* Seconds until live_advance has something to do, unless a command comes first. It may be infinite. */
double live_rest(const Live *live);
