/* The obstacles, with their ids, by which the scene's handles know them. */
#include "script/errors.h"
#include "script/snapshot/parts.h"

static void save_obstacle(Bytes *out, const Obstacle *obstacle) {
    put_count(out, (uint64_t)obstacle->id);
    put_count(out, obstacle->kind);
    put_count(out, obstacle->color);
    put_number(out, obstacle->radius);
    put_count(out, obstacle->columns);
    put_count(out, obstacle->point_count);
    for (size_t i = 0; i < obstacle->point_count; i++) put_vec(out, obstacle->points[i]);
    put_count(out, obstacle->ring_count);
    for (size_t i = 0; i < obstacle->ring_count; i++) put_count(out, obstacle->ring_ends[i]);
}

void save_obstacles(Saver *saver) {
    const Obstacles *obstacles = &saver->scene->world->obstacles;
    put_count(&saver->out, (uint64_t)obstacles->last_id);
    put_count(&saver->out, obstacles->may_trap);
    for (size_t i = 0; i < obstacles->list.count; i++)
        if (!obstacle_is_removed(&obstacles->list.items[i])) save_obstacle(&saver->out, &obstacles->list.items[i]);
}

static void load_obstacle(Loader *loader, int64_t last_id) {
    World *world = loader->scene->world;
    uint64_t id = take_count(&loader->in);
    insist(loader, id > (uint64_t)world->obstacles.last_id && id <= (uint64_t)last_id, "the ids are out of order");
    Obstacle shape = {.kind = (ObstacleKind)take_below(loader, OBSTACLE_HEIGHTS + 1)};
    shape.color = (Color)take_count(&loader->in);
    shape.radius = take_number(&loader->in);
    shape.columns = take_length(loader);
    shape.point_count = take_length(loader);
    shape.points = lua_newuserdatauv(loader->lua, shape.point_count * sizeof *shape.points, 0);
    for (size_t i = 0; i < shape.point_count; i++)
        shape.points[i] = space_flatten(&world->space, take_vec(&loader->in));
    shape.ring_count = take_length(loader);
    shape.ring_ends = lua_newuserdatauv(loader->lua, shape.ring_count * sizeof *shape.ring_ends, 0);
    for (size_t i = 0; i < shape.ring_count; i++) shape.ring_ends[i] = take_below(loader, shape.point_count + 1);
    world->obstacles.last_id = (int64_t)id - 1;
    script_check(loader->lua, obstacles_add(&world->obstacles, &world->space, &shape));
    lua_pop(loader->lua, 2);
}

void load_obstacles(Loader *loader) {
    Obstacles *obstacles = &loader->scene->world->obstacles;
    int64_t last_id = take_counter(loader);
    bool may_trap = take_below(loader, 2);
    insist(loader, !obstacles->last_id, "a declaration made obstacles");
    while (loader->in.size) load_obstacle(loader, last_id);
    obstacles->last_id = last_id;
    obstacles->may_trap = may_trap;
}
