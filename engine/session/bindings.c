#include "session/bindings.h"

#include "script/errors.h"
#include "session/capture/capture.h"
#include "session/capture/inspect.h"
#include "session/reload.h"

static void open_all(Scene *scene, void *unused) {
    open_marks(scene->lua);
    open_inspection(scene->lua);
    open_obstacle_tools(scene->lua);
    open_reloading(scene->lua);
}

Status bindings_open(Scene *scene) { return script_protect(scene, MODE_WATCHING, open_all, NULL); }
