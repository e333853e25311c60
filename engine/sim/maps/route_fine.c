#include "sim/maps/route_fine.h"

#include "base/maths.h"
#include "sim/maps/route_queue.h"

/* Of a body's radius. The sides of an octagon this wide just clear the corner at its middle. */
#define STAND_OFF 1.09

enum { NONE = -1, OCTAGON = 8, MAX_ALONG_A_PIECE = 4096, MAX_BESIDE_OBSTACLES = 1 << 20, MAX_ACROSS_A_CELL = 64 };

typedef struct {
    Vec pos;
    double distance;
    int32_t aim;     /* the next point of its way; a goal's is itself */
    int32_t sibling; /* the next in its cell */
    bool settled;
} Waypoint;

struct FineWays {
    ARRAY(Waypoint) points; /* the goals come first */
    int32_t cells[];        /* the first point in each of the guide's */
};

static int place_along(const Guide *guide, Vec pos, int axis) {
    double at = floor((pos.axis[axis] - guide->first.axis[axis]) / guide->spacing.axis[axis] + 0.5);
    return (int)MAX(0, MIN(at, guide->count[axis] - 1));
}

static int32_t *cell_at(const Guide *guide, Vec pos) {
    return &guide->fine->cells[place_along(guide, pos, 1) * guide->count[0] + place_along(guide, pos, 0)];
}

/* Goes through the points of a position's cell, and of the eight round it. */
typedef struct {
    int x, y, cell;
    int32_t point;
} Surroundings;

static Surroundings surroundings_of(const Guide *guide, Vec pos) {
    return (Surroundings){place_along(guide, pos, 0), place_along(guide, pos, 1), 0, NONE};
}

static bool surroundings_next(const Guide *guide, Surroundings *near) {
    if (near->point != NONE) near->point = guide->fine->points.items[near->point].sibling;
    for (Aim found; near->point == NONE && near->cell < 9; near->cell++)
        if (guide_find(guide, (int[]){near->x + near->cell % 3 - 1, near->y + near->cell / 3 - 1, 0}, &found))
            near->point = guide->fine->cells[found.target];
    return near->point != NONE;
}

static double between(Vec a, Vec b) { return vec_length(vec_sub(a, b)); }

/* A goal may be on a wall, so the body need only get near it. */
static bool can_walk(const Guide *guide, Vec from, int32_t point, double radius) {
    Vec to = guide->fine->points.items[point].pos;
    if ((size_t)point >= guide->goals.count) return guide_is_clear(guide, from, to, radius, 0);
    return guide_is_clear(guide, from, to, radius, 2 * guide->radius) &&
           guide_is_clear(guide, to, from, 0, guide->hair);
}

static Status add_point(const Guide *guide, Vec pos) {
    int32_t *cell = cell_at(guide, pos);
    TRY(ARRAY_PUSH(guide->fine->points, (Waypoint){pos, INFINITY, NONE, *cell}));
    *cell = (int32_t)guide->fine->points.count - 1;
    return STATUS_OK;
}

/* Unless the body has no room there, or there is a point already. */
static Status offer_point(const Guide *guide, Vec pos) {
    const Waypoint *points = guide->fine->points.items;
    double radius = guide->radius, apart = MAX(radius / 8, guide->spacing.x / MAX_ACROSS_A_CELL);
    for (int a = 0; a < 2; a++) {
        double least = MAX(radius, guide->first.axis[a] - guide->spacing.axis[a] / 2);
        if (pos.axis[a] < least || pos.axis[a] > guide->space.size.axis[a] - radius) return STATUS_OK;
    }
    for (int32_t at = *cell_at(guide, pos); at != NONE; at = points[at].sibling)
        if (between(points[at].pos, pos) < apart) return STATUS_OK;
    if (obstacles_nearest(guide->obstacles, pos, radius).id || obstacles_at(guide->obstacles, pos)) return STATUS_OK;
    return add_point(guide, pos);
}

static Status offer_circle(const Guide *guide, Vec center, double radius, int count) {
    for (int i = 0; i < count; i++)
        TRY(offer_point(
            guide,
            vec_add_scaled(center, vec(maths_cos(2 * PI * i / count), maths_sin(2 * PI * i / count), 0), radius)));
    return STATUS_OK;
}

/* Surroundings its ends, and at every cell's length on both sides. */
static Status offer_side(const Guide *guide, Vec a, Vec b) {
    double off = guide->radius * STAND_OFF;
    Vec way = vec_sub(b, a), across = vec_scale(vec_unit(vec(-way.y, way.x, 0)), off);
    int count = 1 + (int)MIN(vec_length(way) / MIN(guide->spacing.x, guide->spacing.y), MAX_ALONG_A_PIECE);
    for (int i = 0; i <= count; i++) {
        Vec on = vec_add_scaled(a, way, (double)i / count);
        TRY(offer_point(guide, vec_add(on, across)));
        TRY(offer_point(guide, vec_sub(on, across)));
    }
    TRY(offer_circle(guide, a, off, OCTAGON));
    return offer_circle(guide, b, off, OCTAGON);
}

static Status offer_piece(const Guide *guide, const Piece *piece) {
    Vec a = vec(piece->a.x, piece->a.y, 0), b = vec(piece->b.x, piece->b.y, 0);
    if (piece->kind == PIECE_EDGE) return offer_side(guide, a, b);
    if (piece->kind == PIECE_BALL) {
        /* So many that the chords clear the ball, and are no longer than a cell. */
        double radius = b.x + guide->radius * STAND_OFF;
        double count = MAX(OCTAGON * sqrt(radius / guide->radius), 2 * PI * radius / guide->spacing.x);
        return offer_circle(guide, a, radius, 1 + (int)MIN(count, MAX_ALONG_A_PIECE));
    }
    const Vec corners[] = {a, vec(b.x, a.y, 0), b, vec(a.x, b.y, 0), a};
    for (int i = 0; i < 4 && piece->kind == PIECE_BOX; i++) TRY(offer_side(guide, corners[i], corners[i + 1]));
    return STATUS_OK;
}

/* Theta*: a point takes the aim of a settled neighbour if it can, or else that neighbour. */
static Status settle(const Guide *guide, int32_t settled, RouteQueue *queue) {
    Waypoint *points = guide->fine->points.items;
    const int32_t aims[] = {points[settled].aim, settled};
    points[settled].settled = true;
    for (Surroundings near = surroundings_of(guide, points[settled].pos); surroundings_next(guide, &near);) {
        Waypoint *other = &points[near.point];
        for (size_t i = 0; i < COUNT_OF(aims) && !other->settled; i++) {
            double distance = points[aims[i]].distance + between(other->pos, points[aims[i]].pos);
            if (distance >= other->distance) break;
            if (!can_walk(guide, other->pos, aims[i], guide->radius)) continue;
            other->distance = distance;
            other->aim = aims[i];
            TRY(route_queue_add(queue, (Waiting){distance, near.point}));
            break;
        }
    }
    return STATUS_OK;
}

static Status search(const Guide *guide, CancelFlag *cancel, RouteQueue *queue) {
    FineWays *ways = guide->fine;
    for (size_t i = 0; i < guide->station_count; i++) ways->cells[i] = NONE;
    for (int32_t i = 0; (size_t)i < guide->goals.count; i++) {
        TRY(add_point(guide, guide->goals.items[i]));
        ways->points.items[i].distance = 0;
        ways->points.items[i].aim = i;
        TRY(route_queue_add(queue, (Waiting){0, i}));
    }
    for (size_t i = 0; i < guide->obstacles->pieces.count && ways->points.count < MAX_BESIDE_OBSTACLES; i++) {
        TRY(guide_check_cancel(cancel));
        TRY(offer_piece(guide, &guide->obstacles->pieces.items[i]));
    }
    for (int32_t i = 0; (size_t)i < guide->station_count; i++) TRY(offer_point(guide, guide_position(guide, (Aim){i})));
    while (queue->count) {
        TRY(guide_check_cancel(cancel));
        int32_t next = route_queue_take(queue).station;
        if (!ways->points.items[next].settled) TRY(settle(guide, next, queue));
    }
    return STATUS_OK;
}

/* Whether the lattice missed a station that has room, or squeezed through to it. */
static bool is_in_doubt(const Guide *guide, int32_t index) {
    const Station *station = &guide->stations[index];
    if (station->room == ROOM_NONE || station->room == ROOM_TIGHT) return false;
    if (station->stage == STAGE_SETTLED) return guide_squeezes_after(guide, (Aim){index});
    Vec pos = guide_position(guide, (Aim){index});
    return !obstacles_at(guide->obstacles, pos) && !obstacles_nearest(guide->obstacles, pos, guide->clearance).id;
}

/* With `reached`, only those count that the fine ways lead to. */
static bool any_in_doubt(const Guide *guide, bool reached) {
    for (int32_t i = 0; (size_t)i < guide->station_count; i++) {
        if (!is_in_doubt(guide, i)) continue;
        Way way;
        if (!reached || fine_ways_find(guide, guide_position(guide, (Aim){i}), &way)) return true;
    }
    return false;
}

Status fine_ways_draw(Guide *guide, CancelFlag *cancel, double map_cell) {
    const Space *space = &guide->space;
    double cell = MIN(guide->spacing.x, guide->spacing.y);
    bool coarse = guide->radius > guide->hair && cell > guide->radius && cell > map_cell * 1.5;
    if (!coarse || space->dims == 3 || space->wraps[0] || space->wraps[1]) return STATUS_OK;
    if (!guide->goals.count || !guide->obstacles->list.count || !any_in_doubt(guide, false)) return STATUS_OK;
    guide->fine = memory_new(1, sizeof(FineWays) + guide->station_count * sizeof(int32_t));
    if (!guide->fine) return FAIL_NO_MEMORY();
    RouteQueue queue = {0};
    Status status = search(guide, cancel, &queue);
    ARRAY_FREE(queue);
    if (status == STATUS_OK && any_in_doubt(guide, true)) return STATUS_OK;
    fine_ways_free(guide->fine);
    guide->fine = NULL;
    return status;
}

void fine_ways_free(FineWays *ways) {
    if (ways) ARRAY_FREE(ways->points);
    memory_free(ways);
}

bool fine_ways_find(const Guide *guide, Vec pos, Way *way) {
    const Waypoint *points = guide->fine->points.items;
    int32_t refused = NONE;
    *way = (Way){.distance = INFINITY};
    for (Surroundings near = surroundings_of(guide, pos); surroundings_next(guide, &near);) {
        const Waypoint *point = &points[near.point];
        if (!point->settled) continue;
        /* No step lands exactly on a point. Whoever is nearly there goes on, and may brush the corner. */
        bool arrived = between(pos, point->pos) < guide->radius / 2;
        const int32_t aims[] = {point->aim, near.point};
        for (int i = 0; i < (arrived ? 1 : 2); i++) {
            Vec leg = vec_sub(points[aims[i]].pos, pos);
            double distance = points[aims[i]].distance + vec_length(leg);
            if (distance >= way->distance || (aims[i] == refused && !arrived)) continue;
            if (can_walk(guide, pos, aims[i], arrived ? guide->radius / 4 : guide->radius))
                *way = (Way){distance, vec_unit(leg)};
            else if (i == 0)
                refused = aims[i];
        }
    }
    return way->distance < INFINITY;
}
