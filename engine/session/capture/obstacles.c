/* Obstacles, as a frame holds them, and the questions that the tools and hot reload ask about them. */
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "session/capture/capture.h"

#include <string.h>

static Bounds bounds_of(const Obstacle *obstacle) {
    Bounds bounds = {obstacle->points[0], obstacle->points[0]};
    for (size_t i = 0; i < obstacle->point_count; i++)
        for (int a = 0; a < 3; a++) {
            bounds.low.axis[a] = MIN(bounds.low.axis[a], obstacle->points[i].axis[a] - obstacle->radius);
            bounds.high.axis[a] = MAX(bounds.high.axis[a], obstacle->points[i].axis[a] + obstacle->radius);
        }
    return bounds;
}

/* One outline goes round every ring, with holes the other way round, and returns to its start after each. The ways
 * there and back cancel when it is filled. */
static Status add_polygon(Draft *draft, const Obstacle *polygon, Vec shift, Mark mark) {
    mark.first = (uint32_t)draft_count(draft, SECTION_POINTS);
    Vec start = {0};
    for (size_t ring = 0, begin = 0; ring < polygon->ring_count; begin = polygon->ring_ends[ring++]) {
        size_t count = polygon->ring_ends[ring] - begin;
        Mark loop = mark;
        loop.kind = MARK_LOOP;
        loop.first = (uint32_t)draft_count(draft, SECTION_POINTS);
        loop.count = (uint32_t)count;
        Vec *points = draft_extend(draft, SECTION_POINTS, count + 2);
        if (!points) return FAIL_NO_MEMORY();
        bool reverse = (ring_twice_area(polygon->points + begin, count) < 0) == (ring == 0);
        for (size_t i = 0; i < count; i++)
            points[i] = vec_add(polygon->points[begin + (reverse ? count - 1 - i : i)], shift);
        if (ring == 0) start = points[0];
        points[count] = points[0];
        points[count + 1] = start;
        TRY(draft_append(draft, SECTION_OBSTACLES, &loop, 1));
    }
    mark.count = (uint32_t)draft_count(draft, SECTION_POINTS) - mark.first;
    return draft_append(draft, SECTION_OBSTACLES, &mark, 1);
}

static Status add_obstacle(Viewer *viewer, const Obstacle *obstacle, Vec shift) {
    static const MarkKind KINDS[] = {[OBSTACLE_BALL] = MARK_DISC,
                                     [OBSTACLE_BOX] = MARK_BOX,
                                     [OBSTACLE_WALL] = MARK_LINE,
                                     [OBSTACLE_POLYGON] = MARK_POLYGON,
                                     [OBSTACLE_HEIGHTS] = MARK_TERRAIN};
    const Space *space = &viewer->scene->world->space;
    Draft *draft = &viewer->draft;
    Mark mark = {KINDS[obstacle->kind], obstacle->color, .radius = obstacle->radius,
                 .a = vec_add(obstacle->points[0], shift),
                 .b = vec_add(obstacle->points[obstacle->point_count - 1], shift)};
    bool stands = obstacle->kind == OBSTACLE_BOX ? mark.a.z == mark.b.z : obstacle->kind != OBSTACLE_BALL;
    if (stands) {
        mark.a.z = 0;
        mark.b.z = space->size.z;
    }
    if (obstacle->kind == OBSTACLE_POLYGON) return add_polygon(draft, obstacle, shift, mark);
    if (obstacle->kind == OBSTACLE_HEIGHTS) {
        mark.first = (uint32_t)draft_count(draft, SECTION_POINTS);
        mark.count = (uint32_t)obstacle->point_count;
        mark.columns = (uint32_t)obstacle->columns;
        TRY(draft_append(draft, SECTION_POINTS, obstacle->points, obstacle->point_count));
    }
    if (obstacle->kind == OBSTACLE_BOX && space->dims == 3 && !space->wraps[0] && !space->wraps[1] &&
        !space->wraps[2]) {
        mark.a = space_place(space, mark.a);
        mark.b = space_place(space, mark.b);
    }
    return draft_append(draft, SECTION_OBSTACLES, &mark, 1);
}

/* In a flat world, what reaches over a wrapping edge shows on both sides. */
static Status add_copies_in_view(Viewer *viewer, const Obstacle *obstacle) {
    const Space *space = &viewer->scene->world->space;
    Bounds bounds = bounds_of(obstacle);
    for (int y = -space->wraps[1]; y <= space->wraps[1]; y++)
        for (int x = -space->wraps[0]; x <= space->wraps[0]; x++) {
            Vec shift = vec(x * space->size.x, y * space->size.y, 0);
            bool seen = true;
            for (int a = 0; a < 2; a++)
                seen &= bounds.high.axis[a] + shift.axis[a] >= MAX(viewer->view.min.axis[a], 0) &&
                        bounds.low.axis[a] + shift.axis[a] <= MIN(viewer->view.max.axis[a], space->size.axis[a]);
            if (seen) TRY(add_obstacle(viewer, obstacle, shift));
        }
    return STATUS_OK;
}

Status capture_obstacles(Viewer *viewer) {
    const World *world = viewer->scene->world;
    for (size_t i = 0; i < world->obstacles.list.count; i++) {
        const Obstacle *obstacle = &world->obstacles.list.items[i];
        if (obstacle_is_removed(obstacle)) continue;
        TRY(world->space.dims == 3 ? add_obstacle(viewer, obstacle, vec(0, 0, 0))
                                   : add_copies_in_view(viewer, obstacle));
    }
    return STATUS_OK;
}

/* (position, reach): the id of an obstacle there or that near, if any */
static int engine_obstacle_near(lua_State *lua) {
    World *world = scene_of(lua)->world;
    Vec pos = space_place(&world->space, check_vec(lua, 1, "the position"));
    script_check(lua, obstacles_prepare(&world->obstacles));
    int64_t id = obstacles_at(&world->obstacles, pos);
    if (!id) id = obstacles_nearest(&world->obstacles, pos, luaL_checknumber(lua, 2)).id;
    lua_pushinteger(lua, id);
    return id != 0;
}

static bool alike(const Obstacle *a, const Obstacle *b) {
    return a->kind == b->kind && a->radius == b->radius && a->point_count == b->point_count &&
           memcmp(a->points, b->points, a->point_count * sizeof *a->points) == 0;
}

/* The id of the oldest obstacle that has the newest one's shape, if there is another. */
static int engine_older_twin(lua_State *lua) {
    const Obstacles *obstacles = &scene_of(lua)->world->obstacles;
    for (size_t i = 0; i + 1 < obstacles->list.count; i++) {
        if (!alike(&obstacles->list.items[i], &obstacles->list.items[obstacles->list.count - 1])) continue;
        lua_pushinteger(lua, obstacles->list.items[i].id);
        return 1;
    }
    return 0;
}

void open_obstacle_tools(lua_State *lua) {
    static const luaL_Reg FUNCTIONS[] = {
        {"obstacle_near", engine_obstacle_near}, {"older_twin", engine_older_twin}, {NULL, NULL}};
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", FUNCTIONS);
    lua_pop(lua, 1);
}
