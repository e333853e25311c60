/* The list of obstacles: checks each shape, and cuts it into pieces. */
#include "sim/obstacles/obstacles.h"

#include "sim/obstacles/obstacle_tree.h"

#include <string.h>

#define FARTHEST 1e18

static size_t ring_begin(const Obstacle *polygon, size_t ring) { return ring ? polygon->ring_ends[ring - 1] : 0; }

static Status check_shape(const Obstacle *shape, const Space *space) {
    const Vec *points = shape->points;
    size_t count = shape->point_count, columns = shape->columns;
    for (size_t i = 0; i < count; i++)
        if (!(vec_length(points[i]) < FARTHEST))
            return FAIL(STATUS_ERROR, "an obstacle's points must be finite, and nearer than %g.", FARTHEST);
    switch (shape->kind) {
    case OBSTACLE_BALL:
        if (count == 1 && shape->radius > 0 && shape->radius < FARTHEST) return STATUS_OK;
        return FAIL(STATUS_ERROR, "a ball needs a center, and a radius above 0 and below %g.", FARTHEST);
    case OBSTACLE_BOX:
        if (count == 2 && points[0].x <= points[1].x && points[0].y <= points[1].y && points[0].z <= points[1].z)
            return STATUS_OK;
        return FAIL(STATUS_ERROR, "a box's min must not be above its max on any axis.");
    case OBSTACLE_WALL:
        if (count == 2 && (points[0].x != points[1].x || points[0].y != points[1].y)) return STATUS_OK;
        return FAIL(STATUS_ERROR, "a wall's from and to must differ in x or y.");
    case OBSTACLE_POLYGON:
        for (size_t ring = 0; ring < shape->ring_count; ring++) {
            size_t begin = ring_begin(shape, ring), end = shape->ring_ends[ring];
            TRY(ring_check(points + begin, begin <= end && end <= count ? end - begin : 0));
        }
        return shape->ring_count ? STATUS_OK : ring_check(points, 0);
    case OBSTACLE_HEIGHTS:
        if (space->dims != 3) return FAIL(STATUS_ERROR, "heights need a 3D world, such as size = vec(80, 80, 30).");
        if (columns >= 2 && count >= 2 * columns && count % columns == 0) return STATUS_OK;
        return FAIL(STATUS_ERROR, "heights need at least two rows of at least two numbers.");
    }
    return FAIL(STATUS_ERROR, "there is no such kind of obstacle.");
}

static Status add_piece(Obstacles *obstacles, PieceKind kind, Vec a, Vec b, Vec c) {
    return ARRAY_PUSH(obstacles->pieces, (Piece){kind, 0, obstacles->last_id + 1, a, b, c});
}

/* `outside` is 1 if that is on the right of the way from a to b, and otherwise -1. */
static Status add_edge(Obstacles *obstacles, Vec a, Vec b, double outside) {
    a.z = b.z = 0;
    Vec normal = vec_unit(vec((b.y - a.y) * outside, (a.x - b.x) * outside, 0));
    return vec_dot(normal, normal) == 0 ? STATUS_OK : add_piece(obstacles, PIECE_EDGE, a, b, normal);
}

static Status add_interior(Obstacles *obstacles, const Obstacle *shape) {
    Bounds all = {shape->points[0], shape->points[0]};
    for (size_t i = 1; i < shape->point_count; i++)
        all = bounds_union(all, (Bounds){shape->points[i], shape->points[i]});
    all.low.z = -INFINITY;
    if (shape->kind == OBSTACLE_POLYGON) all.high.z = INFINITY;
    return add_piece(obstacles, PIECE_INTERIOR, all.low, all.high, all.low);
}

static Status cut_polygon(Obstacles *obstacles, const Obstacle *polygon) {
    for (size_t ring = 0; ring < polygon->ring_count; ring++) {
        const Vec *points = polygon->points + ring_begin(polygon, ring);
        size_t count = polygon->ring_ends[ring] - ring_begin(polygon, ring);
        double outside = (ring_twice_area(points, count) > 0) == (ring == 0) ? 1 : -1;
        for (size_t i = 0; i < count; i++) TRY(add_edge(obstacles, points[i], points[(i + 1) % count], outside));
    }
    return add_interior(obstacles, polygon);
}

static Status cut_heights(Obstacles *obstacles, const Obstacle *map) {
    for (size_t i = 0; i + map->columns < map->point_count; i++) {
        const Vec *near = map->points + i, *far = near + map->columns;
        if ((i + 1) % map->columns == 0) continue;
        TRY(add_piece(obstacles, PIECE_TRIANGLE, near[0], near[1], far[1]));
        TRY(add_piece(obstacles, PIECE_TRIANGLE, near[0], far[1], far[0]));
    }
    return add_interior(obstacles, map);
}

static Status cut(Obstacles *obstacles, const Obstacle *shape) {
    const Space *space = &obstacles->space;
    Vec a = space_flatten(space, shape->points[0]), b = space_flatten(space, shape->points[shape->point_count - 1]);
    switch (shape->kind) {
    case OBSTACLE_BALL: return add_piece(obstacles, PIECE_BALL, a, vec(shape->radius, 0, 0), a);
    case OBSTACLE_BOX:
        if (a.z == 0 && b.z == 0) a.z = -INFINITY, b.z = INFINITY;
        return add_piece(obstacles, PIECE_BOX, a, b, a);
    case OBSTACLE_WALL: return add_edge(obstacles, a, b, 1);
    case OBSTACLE_POLYGON: return cut_polygon(obstacles, shape);
    default: return cut_heights(obstacles, shape);
    }
}

static void *copy_of(const void *items, size_t count, size_t size) {
    void *copy = memory_new(count + 1, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static void release(Obstacle *obstacle) {
    memory_free(obstacle->points);
    memory_free(obstacle->ring_ends);
    ring_index_free(obstacle->index);
    *obstacle = (Obstacle){.id = obstacle->id};
}

Status obstacles_add(Obstacles *obstacles, const Space *space, const Obstacle *shape) {
    TRY(check_shape(shape, space));
    TRY(ARRAY_RESERVE(obstacles->list, obstacles->list.count + 1));
    obstacles->space = *space;
    Obstacle added = *shape;
    added.points = copy_of(shape->points, shape->point_count, sizeof *shape->points);
    added.ring_ends = copy_of(shape->ring_ends, shape->ring_count, sizeof *shape->ring_ends);
    added.index = NULL;
    size_t first = obstacles->pieces.count;
    Status status = added.points && added.ring_ends ? cut(obstacles, shape) : FAIL_NO_MEMORY();
    if (status == STATUS_OK && added.kind == OBSTACLE_POLYGON)
        status = ring_index_create(added.points, added.ring_ends, added.ring_count, &added.index);
    if (status != STATUS_OK) {
        obstacles->pieces.count = first;
        release(&added);
        return status;
    }
    for (size_t i = first; i < obstacles->pieces.count; i++) {
        Bounds bounds = piece_bounds(&obstacles->pieces.items[i]);
        obstacles->bounds = i ? bounds_union(obstacles->bounds, bounds) : bounds;
    }
    added.id = ++obstacles->last_id;
    obstacles->list.items[obstacles->list.count++] = added;
    obstacles->version++;
    obstacles->may_trap = true;
    return STATUS_OK;
}

const Obstacle *obstacles_find(const Obstacles *obstacles, int64_t id) {
    size_t low = 0, high = obstacles->list.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const Obstacle *found = &obstacles->list.items[middle];
        if (found->id == id) return obstacle_is_removed(found) ? NULL : found;
        if (found->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

static size_t first_piece_of(const Obstacles *obstacles, int64_t id) {
    size_t low = 0, high = obstacles->pieces.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (obstacles->pieces.items[middle].owner < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void close_gaps(Obstacles *obstacles) {
    Obstacle *list = obstacles->list.items;
    for (; obstacles->vacant && obstacle_is_removed(&list[obstacles->list.count - 1]); obstacles->vacant--)
        obstacles->list.count--;
    if (obstacles->vacant * 2 <= obstacles->list.count) return;
    size_t kept = 0;
    for (size_t i = 0; i < obstacles->list.count; i++)
        if (!obstacle_is_removed(&list[i])) list[kept++] = list[i];
    obstacles->list.count = kept;
    obstacles->vacant = 0;
}

void obstacles_remove(Obstacles *obstacles, int64_t id) {
    Obstacle *found = (Obstacle *)obstacles_find(obstacles, id);
    if (!found) return;
    release(found);
    obstacles->vacant++;
    close_gaps(obstacles);
    size_t piece = first_piece_of(obstacles, id);
    while (piece < obstacles->pieces.count && obstacles->pieces.items[piece].owner == id)
        obstacles_retire_piece(obstacles, piece++);
    obstacles->version++;
}

void obstacles_free(Obstacles *obstacles) {
    for (size_t i = 0; i < obstacles->list.count; i++) release(&obstacles->list.items[i]);
    ARRAY_FREE(obstacles->list);
    ARRAY_FREE(obstacles->pieces);
    for (size_t i = 0; i < COUNT_OF(obstacles->trees); i++) box_tree_free(&obstacles->trees[i].boxes);
}
