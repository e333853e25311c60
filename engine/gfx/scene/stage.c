#include "gfx/scene/stage.h"

#include "gfx/raster/paint.h"
#include "gfx/scene/layers.h"

const Look LOOK_DARK = {0x0a0c11ff, 0x11151dff, 0x2a3140ff, 0x394252ff, 0xe8ecf3ff, false, 1};
const Look LOOK_LIGHT = {0xe3e6ebff, 0xfbfaf7ff, 0xbcc2ccff, 0xaab1bdff, 0x1c222cff, true, 1};

enum { FLOOR_LINES = 10 };

Status stage_open(Stage *stage) {
    *stage = (Stage){.look = LOOK_DARK};
    camera_fit(&stage->camera, 2, vec(0, 0, 0), vec(1, 1, 0), (Point){0, 0}, (Point){1, 1});
    TRY(typesetter_create(&stage->typesetter));
    return sprites_create(&stage->sprites);
}

void stage_close(Stage *stage) {
    typesetter_destroy(stage->typesetter);
    sprites_destroy(stage->sprites);
    ARRAY_FREE(stage->depth);
    ARRAY_FREE(stage->ranked);
    ARRAY_FREE(stage->outline);
    ARRAY_FREE(stage->field_image);
}

Color look_color(const Look *look, Color color) {
    if (color == 0) return look->ink;
    return look->light ? color_on_light(color) : color;
}

Color shot_haze(const Shot *shot, Color color, double depth) {
    const Frame *frame = shot->frame;
    double span = vec_length(vec_sub(frame->max, frame->min));
    double nearest = MAX(shot->camera->focal / shot->camera->zoom - span * 0.3, 0);
    return color_towards(color, shot->look->backdrop, clamp((depth - nearest) / span, 0, 0.75));
}

/* Fills the area but for a hole inside it. */
static void fill_around(Canvas *canvas, Area area, Area hole, Pixel pixel) {
    canvas_fill(canvas, (Area){area.left, area.top, area.right, hole.top}, pixel);
    canvas_fill(canvas, (Area){area.left, hole.bottom, area.right, area.bottom}, pixel);
    canvas_fill(canvas, (Area){area.left, hole.top, hole.left, hole.bottom}, pixel);
    canvas_fill(canvas, (Area){hole.right, hole.top, area.right, hole.bottom}, pixel);
}

static Status draw_flat(const Shot *shot) {
    Canvas *canvas = shot->canvas;
    Point min = camera_project(shot->camera, shot->frame->min).at,
          max = camera_project(shot->camera, shot->frame->max).at;
    min = (Point){round(min.x), round(min.y)};
    max = (Point){round(max.x), round(max.y)};
    double rim = ceil(shot->look->scale);
    Area ground = canvas_touched(canvas, min.x, min.y, max.x, max.y), whole = canvas->clip;
    Area framed = canvas_touched(canvas, min.x - rim, min.y - rim, max.x + rim, max.y + rim);
    fill_around(canvas, whole, framed, pixel_of(shot->look->backdrop));
    fill_around(canvas, framed, ground, pixel_of(shot->look->edge));
    canvas_fill(canvas, ground, pixel_of(shot->look->ground));

    canvas->clip = ground;
    TRY(field_image_draw(shot));
    TRY(obstacles_draw_flat(shot));
    TRY(marks_draw(shot, SECTION_SCENERY));
    agents_draw_flat(shot);
    canvas->clip = whole;
    return STATUS_OK;
}

/* A ruled floor and the box's edges show where the world is and which way is down. */
static Status draw_bounds(const Shot *shot) {
    Vec min = shot->frame->min, max = shot->frame->max;
    double spacing = MAX(max.x - min.x, max.y - min.y) / FLOOR_LINES;
    for (int axis = 0; axis < 2; axis++) {
        double length = max.axis[axis] - min.axis[axis];
        int lines = (int)round(length / spacing);
        for (int i = 1; i < lines; i++) {
            Mark line = {MARK_LINE, .width = 1, .a = min, .b = vec(max.x, max.y, min.z)};
            line.a.axis[axis] = line.b.axis[axis] = min.axis[axis] + length * i / lines;
            TRY(mark_draw(shot, &line, color_faded(shot->look->edge, 0.55)));
        }
    }
    return mark_draw(shot, &(Mark){MARK_OUTLINE, .width = 1.3F, .a = min, .b = max}, shot->look->edge);
}

static Status draw_solid(const Shot *shot) {
    canvas_fill(shot->canvas, shot->canvas->clip, pixel_of(shot->look->backdrop));
    TRY(draw_bounds(shot));
    TRY(obstacles_draw_solid(shot));
    TRY(field_image_draw(shot));
    shot->canvas->z = 0;
    TRY(marks_draw(shot, SECTION_SCENERY));
    return agents_draw_solid(shot);
}

/* They are placed for the end of the agent's move, so the camera goes ahead by what is left of it. */
static Status draw_senses(Shot shot) {
    const FrameAgent *agent = shot.frame->inspected ? stage_find(shot.frame, (uint32_t)shot.frame->inspected) : NULL;
    if (!agent) return STATUS_OK;
    Camera camera = *shot.camera;
    Vec to_go = vec_sub(stage_agent_place(shot.frame, agent, 1), stage_agent_place(shot.frame, agent, shot.progress));
    camera.target = vec_add(camera.target, to_go);
    shot.camera = &camera;
    return marks_draw(&shot, SECTION_SENSES);
}

Status stage_draw(Stage *stage, Canvas *canvas, const Frame *frame, double progress) {
    if (!frame || frame->dimensions == 0) {
        canvas_fill(canvas, canvas->clip, pixel_of(stage->look.backdrop));
        return STATUS_OK;
    }
    Shot shot = {stage, canvas, frame, &stage->camera, &stage->look, progress};
    Area clip = canvas->clip;
    Status status = frame->dimensions == 3 ? draw_solid(&shot) : draw_flat(&shot);
    canvas->clip = clip;
    canvas->depth = NULL;
    TRY(status);
    TRY(marks_draw(&shot, SECTION_MARKS));
    return draw_senses(shot);
}

const FrameAgent *stage_pick(const Stage *stage, const Frame *frame, double progress, Point pixel, double slack) {
    const FrameAgent *agents = frame_items(frame, SECTION_AGENTS), *best = NULL;
    double best_gap = slack, best_order = INFINITY;
    for (size_t i = 0; i < frame_count(frame, SECTION_AGENTS); i++) {
        Projected seen = camera_project(&stage->camera, stage_agent_place(frame, &agents[i], progress));
        double across = seen.at.x - pixel.x, down = seen.at.y - pixel.y, distance = sqrt(across * across + down * down);
        double gap = MAX(distance - agents[i].radius * seen.scale, 0);
        double order = stage->camera.three_d ? seen.depth : distance;
        if (seen.scale == 0 || gap > best_gap || (gap == best_gap && order >= best_order)) continue;
        best = &agents[i];
        best_gap = gap;
        best_order = order;
    }
    return best;
}

const FrameAgent *stage_find(const Frame *frame, uint32_t id) {
    const FrameAgent *agents = frame_items(frame, SECTION_AGENTS);
    for (size_t i = 0; i < frame_count(frame, SECTION_AGENTS); i++)
        if (agents[i].id == id) return &agents[i];
    return NULL;
}
