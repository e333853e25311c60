/* What this layer adds to a scene's Lua state, for scripts/scene/session/ and scripts/scene/reload/. */
#pragma once
#include "script/scene.h"

/* Call before a scene is drawn, inspected or reloaded. It may be called again. */
Status bindings_open(Scene *scene);
