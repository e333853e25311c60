#include "session/picture.h"

#include "session/bindings.h"
#include "session/watch.h"

enum { TRIAL_PIXELS = 64 };

Status scene_picture(Scene *scene, int pixels, Packet **frame) {
    TRY(bindings_open(scene));
    Watch watch;
    watch_begin(&watch);
    watch.scene = scene;
    watch.view = (View){scene->world->origin, scene->world->space.size,
                        pixels / (scene->world->space.size.x - scene->world->origin.x)};
    scene->observer = (Observer){&watch};
    Status status = capture_world(&watch);
    if (status == STATUS_OK) status = capture_drawing(&watch);
    if (status == STATUS_OK) status = draft_pack(&watch.draft, frame);
    scene->observer = (Observer){0};
    watch_free(&watch);
    return status;
}

Status scene_try_picture(Scene *scene) {
    Packet *frame;
    TRY(scene_picture(scene, TRIAL_PIXELS, &frame));
    packet_free(frame);
    return STATUS_OK;
}
