/* Agents, each in the cheapest way that its size allows: a speck, a sprite, or its whole shape. */
#include "gfx/scene/layers.h"

enum { DEPTH_RANKS = 4096 };

/* In 3D, agents up to this radius in pixels are a short stroke along their heading. */
static const double STROKE_RADIUS = 1.8;

static Vec heading_of(const FrameAgent *agent, double progress) {
    Vec heading;
    for (int i = 0; i < 3; i++)
        heading.axis[i] = agent->old_heading[i] + (agent->heading[i] - agent->old_heading[i]) * progress;
    double length = vec_length(heading);
    return length > 0 ? vec_scale(heading, 1 / length) : vec(1, 0, 0);
}

static double gait_of(const FrameAgent *agent, const Shape *shape, double progress) {
    if (shape->stride == 0) return 0;
    double moved = vec_length(vec(agent->moved[0], agent->moved[1], agent->moved[2]));
    double still_to_go = clamp(moved * (1 - progress) / (shape->stride * agent->radius), 0, 1);
    return (double)agent->gait / GAIT_UNIT + 1 - still_to_go;
}

static bool reaches_into(const Canvas *canvas, Point at, double reach) {
    Area clip = canvas->clip;
    return at.x + reach > clip.left && at.x - reach < clip.right && at.y + reach > clip.top &&
           at.y - reach < clip.bottom;
}

static void draw_from_above(const Shot *shot, const FrameAgent *agent, Point at, double radius, Color color) {
    const Shape *shape = (const Shape *)frame_items(shot->frame, SECTION_SHAPES) + agent->shape;
    if (!reaches_into(shot->canvas, at, radius * shape->reach + 1)) return;
    Vec heading = heading_of(agent, shot->progress);
    Pose pose = pose_flat(at, (Point){heading.x, heading.y}, radius);
    pose.gait = gait_of(agent, shape, shot->progress);
    pose.switches = agent->switches;
    pose.color = color;
    if (sprites_suit(shape, radius, color))
        sprites_stamp(shot->stage->sprites, shot->canvas, shot->frame, agent->shape, &pose);
    else
        figure_paint(shot->canvas, shot->frame, shape, &pose);
}

/* On a light ground a white agent stays white, inside a rim of the colour that its speck would have. */
static bool has_rim(const Shot *shot, const FrameAgent *agent) {
    return shot->look->light && color_is_white(agent->color);
}

static double inside_rim(const Shot *shot, double radius) {
    return MAX(radius - shot->look->scale * 1.1, radius * 0.6);
}

/* How far off, along an axis, the part of an agent appears that sticks out over a wrapping edge. 0 if none does. */
static double wrapped_by(const Frame *frame, int axis, double place, double reach) {
    double size = frame->max.axis[axis] - frame->min.axis[axis];
    if (!(frame->wraps >> axis & 1)) return 0;
    if (place - reach < frame->min.axis[axis]) return size;
    return place + reach > frame->max.axis[axis] ? -size : 0;
}

void agents_draw_flat(const Shot *shot) {
    const Frame *frame = shot->frame;
    const FrameAgent *agent = frame_items(frame, SECTION_AGENTS), *end = agent + frame_count(frame, SECTION_AGENTS);
    const Shape *shapes = frame_items(frame, SECTION_SHAPES);
    double zoom = shot->camera->zoom;
    Point corner = camera_project(shot->camera, vec(0, 0, 0)).at;
    Color given = 0, color = 0;
    /* Copies, which writing pixels cannot be suspected of changing. */
    const Frame head = *frame;
    const double progress = shot->progress;
    Canvas canvas = *shot->canvas;
    canvas.depth = NULL;
    sprites_begin(shot->stage->sprites, frame);
    for (; agent < end; agent++) {
        if (agent->color != given) color = look_color(shot->look, given = agent->color);
        Vec place = stage_agent_place(&head, agent, progress);
        Point at = {corner.x + place.x * zoom, corner.y + place.y * zoom};
        double radius = agent->radius * zoom, reach = agent->radius * shapes[agent->shape].reach;
        if (radius < SPECK_RADIUS) {
            figure_paint_speck(&canvas, at, radius, color);
            continue;
        }
        Point twin = {wrapped_by(frame, 0, place.x, reach) * zoom, wrapped_by(frame, 1, place.y, reach) * zoom};
        for (int y = 0; y <= (twin.y != 0); y++)
            for (int x = 0; x <= (twin.x != 0); x++) {
                Point copy = {at.x + twin.x * x, at.y + twin.y * y};
                draw_from_above(shot, agent, copy, radius, color);
                if (has_rim(shot, agent)) draw_from_above(shot, agent, copy, inside_rim(shot, radius), agent->color);
            }
    }
}

static Vec in_view(const Camera *camera, Vec direction, double length) {
    return vec(vec_dot(direction, camera->right) * length, vec_dot(direction, camera->down) * length,
               vec_dot(direction, camera->ahead) * length);
}

static void draw_in_depth(const Shot *shot, const FrameAgent *agent) {
    const Shape *shape = (const Shape *)frame_items(shot->frame, SECTION_SHAPES) + agent->shape;
    Projected seen = camera_project(shot->camera, stage_agent_place(shot->frame, agent, shot->progress));
    double radius = agent->radius * seen.scale;
    Color color = shot_haze(shot, look_color(shot->look, agent->color), seen.depth);
    shot->canvas->z = (float)(seen.depth - agent->radius);
    if (radius < SPECK_RADIUS) {
        figure_paint_speck(shot->canvas, seen.at, radius, color);
        return;
    }
    Vec ahead = heading_of(agent, shot->progress), along = in_view(shot->camera, ahead, radius);
    if (radius < STROKE_RADIUS) {
        for (int end = -1; end <= 1; end += 2) {
            Point at = {seen.at.x + along.x * end * 0.45, seen.at.y + along.y * end * 0.45};
            figure_paint_speck(shot->canvas, at, radius * 0.6, color);
        }
        return;
    }
    Vec side = fabs(ahead.z) < 0.9999 ? vec_unit(vec(-ahead.y, ahead.x, 0)) : vec(0, 1, 0);
    Pose pose = {
        .at = seen.at,
        .axes = {along, in_view(shot->camera, side, radius), in_view(shot->camera, vec_cross(ahead, side), radius)},
        .radius = radius,
        .gait = gait_of(agent, shape, shot->progress),
        .switches = agent->switches,
        .color = color,
        .three_d = true};
    figure_paint(shot->canvas, shot->frame, shape, &pose);
    if (!has_rim(shot, agent)) return;
    for (int i = 0; i < 3; i++) pose.axes[i] = vec_scale(pose.axes[i], inside_rim(shot, radius) / radius);
    pose.radius = inside_rim(shot, radius);
    pose.color = shot_haze(shot, agent->color, seen.depth);
    figure_paint(shot->canvas, shot->frame, shape, &pose);
}

Status agents_draw_solid(const Shot *shot) {
    const Frame *frame = shot->frame;
    const FrameAgent *agents = frame_items(frame, SECTION_AGENTS);
    const Shape *shapes = frame_items(frame, SECTION_SHAPES);
    size_t count = frame_count(frame, SECTION_AGENTS), visible = 0;
    TRY(ARRAY_RESERVE(shot->stage->ranked, 2 * count + 1));
    Ranked *found = shot->stage->ranked.items, *sorted = found + count;

    /* A counting sort from far to near. */
    Vec size = vec_sub(frame->max, frame->min);
    double span = vec_length(size);
    double farthest = camera_project(shot->camera, vec_add_scaled(frame->min, size, 0.5)).depth + span / 2;
    uint32_t starts[DEPTH_RANKS + 1] = {0};
    for (size_t i = 0; i < count; i++) {
        Projected seen = camera_project(shot->camera, stage_agent_place(frame, &agents[i], shot->progress));
        double reach = agents[i].radius * seen.scale * shapes[agents[i].shape].reach + 1;
        if (seen.scale == 0 || !reaches_into(shot->canvas, seen.at, reach)) continue;
        uint32_t rank = (uint32_t)clamp((farthest - seen.depth) / span * DEPTH_RANKS, 0, DEPTH_RANKS - 1);
        found[visible++] = (Ranked){(uint32_t)i, rank};
        starts[rank + 1]++;
    }
    for (int rank = 0; rank < DEPTH_RANKS; rank++) starts[rank + 1] += starts[rank];
    for (size_t i = 0; i < visible; i++) sorted[starts[found[i].rank]++] = found[i];
    for (size_t i = 0; i < visible; i++) {
        __builtin_prefetch(&agents[sorted[MIN(i + 8, visible - 1)].agent]);
        draw_in_depth(shot, &agents[sorted[i].agent]);
    }
    return STATUS_OK;
}
