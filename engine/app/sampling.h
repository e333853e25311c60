/* Reading a measure for a table over time. */
#pragma once
#include "script/scene.h"

/* Before the first step a measure may have no meaning yet, so an error there gives no number. One that is broken fails
 * again at the next reading. */
static inline Status sampling_read(Scene *scene, size_t measure, double *value) {
    Status status = scene_measure(scene, measure, value);
    if (status != STATUS_ERROR || scene_world(scene)->steps > 0) return status;
    *value = NAN;
    return STATUS_OK;
}
