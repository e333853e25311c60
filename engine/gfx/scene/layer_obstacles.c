/* Obstacles: plain figures with a rim in 2D, and lit solids with a depth for each pixel in 3D. */
#include "gfx/raster/paint.h"
#include "gfx/scene/layers.h"

static const float WALL_WIDTH = 3, RIM_WIDTH = 2.5F;
static const Vec LIGHT = {{0.27, -0.45, 0.85}};

static Color color_of(const Shot *shot, const Mark *obstacle) {
    return obstacle->color ? obstacle->color : shot->look->obstacle;
}

static Status draw_rim(const Shot *shot, const Mark *obstacle, Color color) {
    Mark rim = *obstacle;
    rim.width = RIM_WIDTH;
    if (obstacle->kind == MARK_POLYGON) return STATUS_OK;
    if (obstacle->kind != MARK_LOOP) rim.kind = obstacle->kind == MARK_DISC ? MARK_RING : MARK_OUTLINE;
    return mark_draw(shot, &rim, color);
}

Status obstacles_draw_flat(const Shot *shot) {
    const Mark *obstacles = frame_items(shot->frame, SECTION_OBSTACLES);
    size_t count = frame_count(shot->frame, SECTION_OBSTACLES);
    /* All rims first, so that obstacles that touch look like one. */
    for (size_t i = 0; i < count; i++) {
        Mark wall = obstacles[i];
        Color rim = color_towards(color_of(shot, &wall), shot->look->ink, wall.kind == MARK_LINE ? 0.45 : 0.3);
        wall.width = WALL_WIDTH;
        TRY(wall.kind == MARK_LINE ? mark_draw(shot, &wall, rim) : draw_rim(shot, &wall, rim));
    }
    for (size_t i = 0; i < count; i++)
        if (obstacles[i].kind != MARK_LINE && obstacles[i].kind != MARK_LOOP)
            TRY(mark_draw(shot, &obstacles[i], color_of(shot, &obstacles[i])));
    return STATUS_OK;
}

static Color lit(const Shot *shot, Color color, Vec normal, double depth) {
    double light = vec_dot(normal, LIGHT);
    return shot_haze(shot, color_shaded(color, light > 0 ? light * 0.3 : light * 0.45), depth);
}

static void put(const Shot *shot, int x, int y, double depth, Color color, double coverage) {
    size_t at = (size_t)y * shot->canvas->width + x;
    float *nearest = shot->stage->depth.items + at;
    if (!(depth < *nearest) || depth < camera_near(shot->camera)) return;
    if (coverage > 0.5) *nearest = (float)depth;
    shot->canvas->pixels[at] = pixel_mix(shot->canvas->pixels[at], pixel_of(color), (unsigned)(coverage * OPAQUE));
}

static void draw_ball(const Shot *shot, const Mark *ball) {
    const Camera *camera = shot->camera;
    Projected seen = camera_project(camera, ball->a);
    double radius = ball->radius * seen.scale;
    Area area =
        canvas_touched(shot->canvas, seen.at.x - radius, seen.at.y - radius, seen.at.x + radius, seen.at.y + radius);
    if (seen.scale == 0) return;
    /* A ball's colour depends only on the light, so a short ramp serves all its pixels. */
    Vec facing = vec(vec_dot(LIGHT, camera->right), vec_dot(LIGHT, camera->down), -vec_dot(LIGHT, camera->ahead));
    Color ramp[129];
    for (int i = 0; i <= 128; i++)
        ramp[i] = lit(shot, color_of(shot, ball), vec_scale(LIGHT, i / 64.0 - 1), seen.depth);
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++) {
            double across = (x + 0.5 - seen.at.x) / radius, down = (y + 0.5 - seen.at.y) / radius;
            double square = across * across + down * down, coverage = clamp((1 - square) * radius / 2 + 0.5, 0, 1);
            if (coverage == 0) continue;
            double bulge = sqrt(MAX(1 - square, 0));
            int level = (int)clamp(vec_dot(vec(across, down, bulge), facing) * 64 + 64.5, 0, 128);
            put(shot, x, y, seen.depth - bulge * ball->radius, ramp[level], coverage);
        }
}

/* A flat face. Its outline is painted as any polygon is, row by row, against the depth of its plane. */
static Status draw_face(const Shot *shot, const Vec *corners, size_t count, Color color) {
    const Camera *camera = shot->camera;
    Vec normal = {0}, eye = camera_eye(camera);
    for (size_t i = 2; i < count; i++)
        normal = vec_add(normal, vec_cross(vec_sub(corners[i - 1], corners[0]), vec_sub(corners[i], corners[0])));
    normal = vec_unit(normal);
    double height = vec_dot(normal, vec_sub(eye, corners[0]));
    if (height == 0) return STATUS_OK;
    if (height < 0) normal = vec_scale(normal, -1);

    /* One over depth changes evenly across the screen. */
    double per_x = -vec_dot(normal, camera->right) / (camera->focal * fabs(height));
    double per_y = -vec_dot(normal, camera->down) / (camera->focal * fabs(height));
    Slope slope = {-vec_dot(normal, camera->ahead) / fabs(height) - per_x * camera->center.x - per_y * camera->center.y,
                   per_x, per_y, shot->stage->depth.items};
    size_t used;
    TRY(shot_outline(shot, corners, count, &used));
    color = lit(shot, color, normal, camera_project(camera, corners[0]).depth);
    paint_polygon_in_depth(shot->canvas, shot->stage->outline.items, used, color, &slope);
    return STATUS_OK;
}

static Status draw_wall(const Shot *shot, Vec from, Vec to, double bottom, double top, Color color) {
    Vec face[] = {vec(from.x, from.y, bottom), vec(to.x, to.y, bottom), vec(to.x, to.y, top), vec(from.x, from.y, top)};
    return draw_face(shot, face, COUNT_OF(face), color);
}

static Status draw_sides(const Shot *shot, const Vec *points, size_t count, double bottom, double top, Color color) {
    for (size_t i = 0; i < count; i++) TRY(draw_wall(shot, points[i], points[(i + 1) % count], bottom, top, color));
    return STATUS_OK;
}

static Status draw_lid(const Shot *shot, const Vec *points, size_t count, double bottom, double top, Color color) {
    Vec *lid = memory_new(count, sizeof *lid);
    if (!lid) return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++)
        lid[i] = vec(points[i].x, points[i].y, camera_eye(shot->camera).z > top ? top : bottom);
    Status status = draw_face(shot, lid, count, color);
    memory_free(lid);
    return status;
}

static Status draw_terrain(const Shot *shot, const Vec *points, const Mark *terrain) {
    size_t columns = terrain->columns;
    for (size_t i = 0; i + columns + 1 < terrain->count; i++) {
        if (i % columns == columns - 1) continue;
        Vec corners[] = {points[i + 1], points[i], points[i + columns + 1], points[i + columns]};
        TRY(draw_face(shot, corners, 3, color_of(shot, terrain)));
        TRY(draw_face(shot, corners + 1, 3, color_of(shot, terrain)));
    }
    return STATUS_OK;
}

static Status draw_solid(const Shot *shot, const Mark *obstacle) {
    const Vec *points = (const Vec *)frame_items(shot->frame, SECTION_POINTS) + obstacle->first;
    Vec a = obstacle->a, b = obstacle->b, base[] = {a, vec(b.x, a.y, 0), b, vec(a.x, b.y, 0)};
    Color color = color_of(shot, obstacle);
    switch (obstacle->kind) {
    case MARK_DISC: draw_ball(shot, obstacle); return STATUS_OK;
    case MARK_LINE: return draw_wall(shot, a, b, a.z, b.z, color);
    case MARK_BOX:
        TRY(draw_sides(shot, base, COUNT_OF(base), a.z, b.z, color));
        return draw_lid(shot, base, COUNT_OF(base), a.z, b.z, color);
    case MARK_LOOP: return draw_sides(shot, points, obstacle->count, a.z, b.z, color);
    case MARK_POLYGON: return draw_lid(shot, points, obstacle->count, a.z, b.z, color);
    default: return draw_terrain(shot, points, obstacle);
    }
}

Status obstacles_draw_solid(const Shot *shot) {
    const Mark *obstacles = frame_items(shot->frame, SECTION_OBSTACLES);
    size_t count = frame_count(shot->frame, SECTION_OBSTACLES),
           pixels = (size_t)shot->canvas->width * shot->canvas->height;
    if (count == 0) return STATUS_OK;
    TRY(ARRAY_RESERVE(shot->stage->depth, pixels));
    float *depth = shot->stage->depth.items;
    for (size_t i = 0; i < pixels; i++) depth[i] = INFINITY;
    for (size_t i = 0; i < count; i++) TRY(draw_solid(shot, &obstacles[i]));
    shot->canvas->depth = depth;
    return STATUS_OK;
}
