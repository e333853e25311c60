#include "sim/obstacles/pieces.h"

#include "base/memory.h"

enum { MAX_APPROACHES = 48 };

Bounds piece_bounds(const Piece *piece) {
    Vec a = piece->a, b = piece->b, c = piece->kind == PIECE_TRIANGLE ? piece->c : a;
    if (piece->kind == PIECE_BALL) return (Bounds){vec_sub(a, vec(b.x, b.x, b.x)), vec_add(a, vec(b.x, b.x, b.x))};
    Bounds bounds;
    for (int i = 0; i < 3; i++) {
        bounds.low.axis[i] = MIN(MIN(a.axis[i], b.axis[i]), c.axis[i]);
        bounds.high.axis[i] = MAX(MAX(a.axis[i], b.axis[i]), c.axis[i]);
    }
    if (piece->kind == PIECE_EDGE) bounds.low.z = -INFINITY, bounds.high.z = INFINITY;
    return bounds;
}

static Gap gap_along(Vec away, Vec otherwise) {
    double distance = vec_length(away);
    return (Gap){distance, distance > 0 ? vec_scale(away, 1 / distance) : otherwise};
}

static Gap gap_to_plane(double height, Vec normal) {
    return height < 0 ? (Gap){-height, vec_sub(vec(0, 0, 0), normal)} : (Gap){height, normal};
}

static Gap gap_to_box(const Piece *box, Vec pos) {
    Vec away;
    Gap face = {-INFINITY};
    for (int a = 0; a < 3; a++) {
        double below = box->a.axis[a] - pos.axis[a], above = pos.axis[a] - box->b.axis[a];
        away.axis[a] = below > 0 ? -below : above > 0 ? above : 0;
        if (MAX(below, above) <= face.distance) continue;
        face = (Gap){MAX(below, above)};
        face.normal.axis[a] = below > above ? -1 : 1;
    }
    return face.distance > 0 ? gap_along(away, face.normal) : face;
}

static Gap gap_to_edge(const Piece *edge, Vec pos) {
    pos.z = 0;
    Vec span = vec_sub(edge->b, edge->a), from_a = vec_sub(pos, edge->a), from_b = vec_sub(pos, edge->b);
    if (vec_dot(from_a, span) < 0) return gap_along(from_a, edge->c);
    if (vec_dot(from_b, span) > 0) return gap_along(from_b, edge->c);
    return gap_to_plane(vec_dot(from_a, edge->c), edge->c);
}

static Gap gap_to_triangle(const Piece *triangle, Vec pos) {
    const Vec corners[] = {triangle->a, triangle->b, triangle->c, triangle->a};
    Vec up = vec_cross(vec_sub(corners[1], corners[0]), vec_sub(corners[2], corners[0])), nearest = {0};
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        Vec side = vec_sub(corners[i + 1], corners[i]), away = vec_sub(pos, corners[i]);
        if (vec_dot(vec_cross(side, away), up) >= 0) continue;
        double along = vec_dot(away, side) / vec_dot(side, side);
        away = vec_add_scaled(away, side, -MIN(MAX(along, 0), 1));
        if (vec_dot(away, away) < least) least = vec_dot(away, away), nearest = away;
    }
    if (least < INFINITY) return gap_along(nearest, vec(0, 0, 1));
    up = vec_unit(up);
    return gap_to_plane(vec_dot(vec_sub(pos, triangle->a), up), up);
}

Gap piece_gap(const Piece *piece, Vec pos) {
    switch (piece->kind) {
    case PIECE_BALL: {
        Gap gap = gap_along(vec_sub(pos, piece->a), vec(1, 0, 0));
        return (Gap){gap.distance - piece->b.x, gap.normal};
    }
    case PIECE_BOX: return gap_to_box(piece, pos);
    case PIECE_EDGE: return gap_to_edge(piece, pos);
    case PIECE_TRIANGLE: return gap_to_triangle(piece, pos);
    default: return (Gap){INFINITY};
    }
}

/* Newton's method. The gap to a convex piece is a convex function of the distance gone, so no step overshoots. */
double piece_approach(const Piece *piece, Vec from, Vec direction, double reach, double level, double tolerance,
                      Gap *gap) {
    double gone = 0;
    for (int i = 0; i < MAX_APPROACHES; i++) {
        double closing = -vec_dot(gap->normal, direction);
        if (closing <= 0) return INFINITY;
        if (gap->distance - level <= tolerance) break;
        gone += (gap->distance - level) / closing;
        if (gone > reach + tolerance) return INFINITY;
        Gap next = piece_gap(piece, vec_add_scaled(from, direction, gone));
        /* Right on a flat surface, rounding would pick the side. */
        if (next.distance <= tolerance && piece->kind != PIECE_BALL) next.normal = gap->normal;
        *gap = next;
    }
    return gone;
}
