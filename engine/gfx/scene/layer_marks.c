/* Lines, outlines and labels in the world. Their widths stay the same on the screen at any zoom. */
#include "gfx/raster/paint.h"
#include "gfx/scene/layers.h"

static const double LABEL_SIZE = 13;

static void draw_segment(const Shot *shot, Vec from, Vec to, const Mark *mark, Color color) {
    if (!camera_clip(shot->camera, &from, &to)) return;
    (mark->kind == MARK_ARROW ? paint_arrow : paint_line)(shot->canvas, camera_project(shot->camera, from).at,
                                                          camera_project(shot->camera, to).at,
                                                          mark->width * shot->look->scale, color);
}

static void draw_outline(const Shot *shot, const Mark *mark, Color color) {
    int corners = shot->camera->three_d ? 8 : 4;
    for (int corner = 0; corner < corners; corner++)
        for (int axis = 1; axis < corners; axis *= 2)
            if (!(corner & axis))
                draw_segment(shot, box_corner(mark->a, mark->b, corner), box_corner(mark->a, mark->b, corner | axis),
                             mark, color);
}

Status shot_outline(const Shot *shot, const Vec *points, size_t count, size_t *outline_count) {
    TRY(ARRAY_RESERVE(shot->stage->outline, 2 * count + 1));
    Point *outline = shot->stage->outline.items;
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        Vec from = points[i], end = points[(i + 1) % count], to = end;
        if (!camera_clip(shot->camera, &from, &to)) continue;
        outline[used++] = camera_project(shot->camera, from).at;
        if (!vec_equal(to, end)) outline[used++] = camera_project(shot->camera, to).at;
    }
    *outline_count = used;
    return STATUS_OK;
}

static Status draw_polygon(const Shot *shot, const Vec *points, size_t count, Color color) {
    TRY(shot_outline(shot, points, count, &count));
    paint_polygon(shot->canvas, shot->stage->outline.items, count, color);
    return STATUS_OK;
}

static Status draw_box(const Shot *shot, const Mark *mark, Color color) {
    if (!shot->camera->three_d) {
        Point a = camera_project(shot->camera, mark->a).at, b = camera_project(shot->camera, mark->b).at;
        paint_box(shot->canvas, (Point){MIN(a.x, b.x), MIN(a.y, b.y)}, (Point){MAX(a.x, b.x), MAX(a.y, b.y)}, 0, color);
        return STATUS_OK;
    }
    /* Only the faces that look towards the eye. */
    Vec eye = camera_eye(shot->camera);
    for (int axis = 0; axis < 3; axis++) {
        bool past_a = eye.axis[axis] > mark->a.axis[axis], past_b = eye.axis[axis] > mark->b.axis[axis];
        if (past_a != past_b) continue;
        int base = past_b == (mark->b.axis[axis] > mark->a.axis[axis]) ? 1 << axis : 0;
        int u = 1 << (axis + 1) % 3, v = 1 << (axis + 2) % 3, corners[] = {base, base | u, base | u | v, base | v};
        Vec face[4];
        for (int i = 0; i < 4; i++) face[i] = box_corner(mark->a, mark->b, corners[i]);
        TRY(draw_polygon(shot, face, 4, color_shaded(color, (axis - 2) * 0.14)));
    }
    return STATUS_OK;
}

static void draw_label(const Shot *shot, const Mark *mark, Point at, Color color) {
    const char *text = (const char *)frame_items(shot->frame, SECTION_LABELS) + mark->first;
    Font font = {FACE_BOLD, LABEL_SIZE * shot->look->scale};
    at.x -= text_width(shot->stage->typesetter, font, text, mark->count) / 2;
    Point below = {at.x, at.y + shot->look->scale};
    text_paint(shot->stage->typesetter, shot->canvas, font, below, text, mark->count,
               color_faded(shot->look->ground, 0.7));
    text_paint(shot->stage->typesetter, shot->canvas, font, at, text, mark->count, color);
}

Status mark_draw(const Shot *shot, const Mark *mark, Color color) {
    const Vec *points = frame_items(shot->frame, SECTION_POINTS);
    Projected seen = camera_project(shot->camera, mark->a);
    double radius = mark->radius * seen.scale;
    switch ((MarkKind)mark->kind) {
    case MARK_LINE:
    case MARK_ARROW: draw_segment(shot, mark->a, mark->b, mark, color); break;
    case MARK_RING:
        if (seen.scale > 0) paint_ring(shot->canvas, seen.at, radius, mark->width * shot->look->scale, color);
        break;
    case MARK_DISC:
        if (seen.scale > 0 && shot->camera->three_d)
            paint_ball(shot->canvas, seen.at, (Point[3]){{radius, 0}, {0, radius}}, 0.8, color);
        else if (seen.scale > 0)
            paint_disc(shot->canvas, seen.at, radius, color);
        break;
    case MARK_OUTLINE: draw_outline(shot, mark, color); break;
    case MARK_BOX: return draw_box(shot, mark, color);
    case MARK_POLYGON: return draw_polygon(shot, points + mark->first, mark->count, color);
    case MARK_LOOP:
        for (uint32_t i = 0; i < mark->count; i++)
            draw_segment(shot, points[mark->first + i], points[mark->first + (i + 1) % mark->count], mark, color);
        break;
    case MARK_PATH:
        for (uint32_t i = 1; i < mark->count; i++)
            draw_segment(shot, points[mark->first + i - 1], points[mark->first + i], mark,
                         color_faded(color, (i + 1.0) / mark->count));
        break;
    case MARK_TEXT:
        if (seen.scale > 0) draw_label(shot, mark, seen.at, color);
        break;
    case MARK_TERRAIN: break;
    }
    return STATUS_OK;
}

Status marks_draw(const Shot *shot, Section section) {
    const Mark *marks = frame_items(shot->frame, section);
    for (size_t i = 0; i < frame_count(shot->frame, section); i++)
        TRY(mark_draw(shot, &marks[i], look_color(shot->look, marks[i].color)));
    return STATUS_OK;
}
