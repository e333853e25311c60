#include "script/live/watch.h"

Status reload_scene(Scene *scene, const SceneSource *source, const SceneOptions *options, Fault *fault) {
    *fault = FAULT_RESTART;
    return FAIL(STATUS_ERROR, "the code changed.");
}
