/* Any bytes are a map that a world can take and a route can cross, or an error that names the file. */
#include "fuzz.h"
#include "sim/maps/map.h"

#include <string.h>

enum { FEW_PIECES = 2000, CELLS_ACROSS = 12 };

static void require_sane_route(World *world, double radius) {
    Vec span = vec_sub(world->space.size, world->origin), goal = vec_add_scaled(world->origin, span, 0.4);
    size_t route;
    double cell = vec_length(span) / CELLS_ACROSS;
    REQUIRE(routes_add(world, radius * cell, cell, &route) == STATUS_OK);
    REQUIRE(route_aim(world, route, &goal, 1) == STATUS_OK && route_prepare(world, route, true) == STATUS_OK);
    for (int i = 0; i < CELLS_ACROSS; i++) {
        Vec pos = world_random_position(world, &world->random);
        Way way = route_way(world, route, pos);
        double straight = vec_length(vec_sub(goal, pos));
        REQUIRE(way.distance >= straight - vec_length(span) * 1e-3 - obstacles_skin(&world->space) * 32);
        REQUIRE(vec_length(way.direction) < 1.001);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Map map = {0};
    World *world;
    REQUIRE(world_create(&world, 1, 1) == STATUS_OK);
    MapOptions options = {.scale = 1, .north_up = (Choice)(size % 3)};
    Status status = map_read(&map, "input", (const char *)data, size, &options);
    if (status == STATUS_OK && map.boxes.count + map.points.count < FEW_PIECES) {
        status = map_place(&map, "input", &options, world);
        if (status == STATUS_OK) require_sane_route(world, size % 2 ? 0.1 : 0);
    }
    REQUIRE(status == STATUS_OK || strncmp(status_message(), "input:", 6) == 0);
    map_release(&map);
    world_destroy(world);
    return 0;
}
