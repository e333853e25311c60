#include "app/picture.h"

#include "base/typed.h"
#include "gfx/raster/image.h"
#include "gfx/scene/stage.h"
#include "session/picture.h"

enum { DEFAULT_WIDTH = 1280, DEFAULT_HEIGHT = 720, TALLEST = 960, MIN_SIDE = 64 };

Status framing_set_size(Framing *framing, const char *text) {
    double sides[2];
    if (typed_numbers(text, "xX", sides, 2) != 2 || sides[0] != floor(sides[0]) || sides[1] != floor(sides[1]) ||
        MIN(sides[0], sides[1]) < 1 || MAX(sides[0], sides[1]) > CANVAS_MAX_SIDE)
        return FAIL(STATUS_USAGE, "--size takes a width and a height from 1 to %d, such as 1280x720, not '%s'.",
                    CANVAS_MAX_SIDE, text);
    framing->width = (int)sides[0];
    framing->height = (int)sides[1];
    return STATUS_OK;
}

Status framing_set_view(Framing *framing, const char *text) {
    double numbers[4] = {0};
    int count = typed_numbers(text, ",", numbers, 4);
    if (count == 0 || count == 2 || numbers[0] <= 0)
        return FAIL(STATUS_USAGE, "--view takes a zoom above 0 and perhaps a position, such as 4 or 4,80,45, not '%s'.",
                    text);
    framing->zoom = numbers[0];
    framing->aimed = count > 1;
    framing->target = vec(numbers[1], numbers[2], numbers[3]);
    return STATUS_OK;
}

static void suit_size(Framing *framing, const Space *space) {
    double ratio = space->dims == 3 ? (double)DEFAULT_HEIGHT / DEFAULT_WIDTH : space->size.y / space->size.x;
    framing->width = (int)round(clamp(TALLEST / ratio, MIN_SIDE, DEFAULT_WIDTH));
    framing->height = (int)round(clamp(DEFAULT_WIDTH * ratio, MIN_SIDE, TALLEST));
}

static Status draw(Stage *stage, Canvas *canvas, const Packet *packet, const Framing *framing) {
    const Frame *frame;
    TRY(frame_unpack(packet, &frame));
    TRY(canvas_resize(canvas, framing->width, framing->height));
    double margin = frame->dimensions == 3 ? framing->height * 0.03 : 0;
    camera_fit(&stage->camera, (int)frame->dimensions, frame->min, frame->max, (Point){margin, margin},
               (Point){framing->width - margin, framing->height - margin});
    stage->camera.zoom *= framing->zoom;
    if (framing->aimed) stage->camera.target = framing->target;
    stage->look.scale = MAX((double)framing->width / DEFAULT_WIDTH, 1);
    return stage_draw(stage, canvas, frame, 1);
}

Status picture_write(Scene *scene, Framing framing, const char *path) {
    if (framing.width == 0) suit_size(&framing, &scene_world(scene)->space);
    if (framing.zoom == 0) framing.zoom = 1;
    Packet *packet;
    TRY(scene_picture(scene, (int)MIN(framing.width * framing.zoom, 1 << 16), &packet));
    Stage stage;
    Canvas canvas = {0};
    Status status = stage_open(&stage);
    if (status == STATUS_OK) status = draw(&stage, &canvas, packet, &framing);
    if (status == STATUS_OK) status = image_write_png(&canvas, path);
    canvas_free(&canvas);
    stage_close(&stage);
    packet_free(packet);
    return status;
}
