/* Hot reload. New code is first loaded in a scene of its own, so a fault in it never touches the running one.
 * scripts/scene/reload/reload.lua then joins it to the run. */
#pragma once
#include "script/state.h"
#include "wire/frame.h"

void open_reloading(lua_State *lua);

/* *fault says whether a failure left the old rules running or needs a restart. */
Status reload_scene(Scene *scene, const SceneSource *source, const SceneOptions *options, Fault *fault);
