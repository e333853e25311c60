/* A whole scene as bytes, and back. docs/formats.md gives the format.
 * A restored scene goes on exactly as the saved one would have, on any platform and with any number of threads. */
#pragma once
#include "base/bytes.h"
#include "script/scene.h"

enum { SNAPSHOT_FORMAT = 1 };

/* Call between steps; it changes nothing. Fails, naming it, if the scene holds something that cannot be saved.
 * The caller frees *snapshot with ARRAY_FREE. */
Status scene_save(Scene *scene, Bytes *snapshot);

/* Makes a new scene, and runs none of its code. `file` holds the snapshot and its name in messages. The seed is the
 * snapshot's, and settings replace its parameters. The scene may read the files beside `home`, unless that is NULL.
 * No bytes can harm the process, or reach beyond the sandbox. */
Status scene_restore(Scene **scene, const SceneSource *file, const char *home, const SceneOptions *options);

/* Whether the bytes begin as a snapshot does. */
bool snapshot_recognised(const char *bytes, size_t size);

/* Checks a snapshot, and finds the scene's file in it. Both spans lie in the snapshot. */
Status snapshot_peek(const SceneSource *file, Span *name, Span *text);
