#include "session/picture.h"

#include "session/bindings.h"
#include "session/capture/capture.h"

#include <assert.h>

enum { TRIAL_PIXELS = 64 };

Status scene_picture(Scene *scene, int pixels, Packet **frame) {
    assert(!scene->observer.context);
    TRY(bindings_open(scene));
    Viewer viewer;
    viewer_begin(&viewer);
    viewer.scene = scene;
    viewer.view = (View){scene->world->origin, scene->world->space.size,
                         pixels / (scene->world->space.size.x - scene->world->origin.x)};
    Audience audience = {&viewer, &viewer};
    scene->observer = (Observer){&audience};
    Status status = capture_world(&viewer);
    if (status == STATUS_OK) status = capture_drawing(&viewer);
    if (status == STATUS_OK) status = draft_pack(&viewer.draft, frame);
    scene->observer = (Observer){0};
    viewer_free(&viewer);
    return status;
}

Status scene_try_picture(Scene *scene) {
    Packet *frame;
    TRY(scene_picture(scene, TRIAL_PIXELS, &frame));
    packet_free(frame);
    return STATUS_OK;
}
