#include "gfx/scene/figure.h"

#include "base/maths.h"
#include "gfx/raster/paint.h"

Pose pose_flat(Point at, Point heading, double radius) {
    Vec ahead = vec(heading.x * radius, heading.y * radius, 0);
    return (Pose){.at = at, .axes = {ahead, vec(-ahead.y, ahead.x, 0), vec(0, 0, -radius)}, .radius = radius};
}

static Vec place_point(const Pose *pose, const PartPoint *point, double swing) {
    Vec place = vec(pose->at.x, pose->at.y, 0);
    for (int i = 0; i < 3; i++) place = vec_add_scaled(place, pose->axes[i], point->at[i] + point->swing[i] * swing);
    return place;
}

/* Darker the more a face turns from the light, whichever side of it shows. */
static double face_shade(const Vec corners[3]) {
    Vec normal = vec_unit(vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])));
    return (fabs(vec_dot(normal, vec(0.3, 0.8, 0.52))) - 1) * 0.45;
}

static void paint_part(Canvas *canvas, const Part *part, const PartPoint *points, const Pose *pose, double swing) {
    Vec places[PART_MAX_POINTS];
    Point flat[PART_MAX_POINTS];
    uint32_t count = part->point_count;
    if (count == 0) return;
    for (uint32_t i = 0; i < count; i++) {
        places[i] = place_point(pose, &points[i], swing);
        flat[i] = (Point){places[i].x, places[i].y};
    }
    Color color = color_shaded(part->color ? part->color : pose->color, part->shade);
    /* A detail fades in as the view comes closer. */
    if (pose->radius < part->detail * 1.3) color = color_faded(color, (pose->radius / part->detail - 1) / 0.3);

    if (part->kind == PART_BALL) {
        Point axes[3];
        for (int i = 0; i < 3; i++) axes[i] = (Point){pose->axes[i].x * part->size[i], pose->axes[i].y * part->size[i]};
        double gloss = pose->three_d ? MAX(part->gloss, 0.8) : part->gloss;
        paint_ball(canvas, flat[0], axes, gloss * clamp(pose->radius / 4 - 0.25, 0, 1), color);
    } else if (part->kind == PART_LINE) {
        for (uint32_t i = 1; i < count; i++)
            paint_line(canvas, flat[i - 1], flat[i], part->size[0] * pose->radius, color);
    } else if (count >= 3) {
        paint_polygon(canvas, flat, count, pose->three_d ? color_shaded(color, face_shade(places)) : color);
    }
}

static double part_depth(const Part *part, const PartPoint *points, const Pose *pose) {
    double sum = 0;
    for (uint32_t i = 0; i < part->point_count; i++) sum += place_point(pose, &points[part->first_point + i], 0).z;
    return sum / part->point_count;
}

void figure_paint(Canvas *canvas, const Frame *frame, const Shape *shape, const Pose *pose) {
    const Part *parts = (const Part *)frame_items(frame, SECTION_PARTS) + shape->first_part;
    const PartPoint *points = frame_items(frame, SECTION_PART_POINTS);
    const Part *order[SHAPE_MAX_PARTS];
    double depths[SHAPE_MAX_PARTS];
    size_t count = 0;
    for (const Part *part = parts; part < parts + shape->part_count; part++) {
        if ((part->switches & ~pose->switches) || pose->radius < part->detail) continue;
        double depth = pose->three_d ? part_depth(part, points, pose) : 0;
        size_t place = count++;
        for (; place > 0 && depths[place - 1] < depth; place--) {
            order[place] = order[place - 1];
            depths[place] = depths[place - 1];
        }
        order[place] = part;
        depths[place] = depth;
    }
    double swing = 0, swing_phase = NAN;
    for (size_t i = 0; i < count; i++) {
        if (shape->stride > 0 && order[i]->phase != swing_phase) {
            swing_phase = order[i]->phase;
            swing = sin(2 * PI * (pose->gait + swing_phase));
        }
        paint_part(canvas, order[i], points + order[i]->first_point, pose, swing);
    }
}
