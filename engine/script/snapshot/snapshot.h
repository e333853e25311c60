/* A whole scene as bytes, and back. docs/formats.md gives the format.
 * A restored scene goes on exactly as the saved one would have, on any platform and with any number of threads. */
#pragma once
#include "base/bytes.h"
#include "script/scene.h"

/* The highest that can be read. A scene is saved in the lowest that can hold it. */
enum { SNAPSHOT_FORMAT = 2 };

/* Call between steps; it changes nothing. Fails, naming it, if the scene holds something that cannot be saved.
 * The caller frees *snapshot with ARRAY_FREE. */
Status scene_save(Scene *scene, Bytes *snapshot);

typedef struct {
    const char *folder; /* where the scene may read files, or NULL; never the snapshot's own choice */
    bool own_params;    /* otherwise the options' settings replace those that were saved */
} Restoring;

/* Makes a new scene, and runs none of its code. `file` holds the snapshot and its name in messages. The seed is the
 * snapshot's. No bytes can harm the process, or reach beyond the sandbox. */
Status scene_restore(Scene **scene, const SceneSource *file, Restoring how, const SceneOptions *options);
