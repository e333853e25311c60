/* Frames of a scene that is in no session. */
#pragma once
#include "script/scene.h"
#include "wire/packet.h"

/* One frame, for a picture so many pixels wide. The caller frees it. */
Status scene_picture(Scene *scene, int pixels, Packet **frame);

/* Makes a small one and drops it, to find the faults in a scene's drawing. */
Status scene_try_picture(Scene *scene);
