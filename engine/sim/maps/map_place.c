/* Turns a map into a world's size and obstacles. */
#include "sim/maps/map.h"

typedef struct {
    const Map *map;
    const char *name;
    double scale;
    Vec shift;
    World *world;
    ARRAY(Vec) points; /* of the polygon being made */
    ARRAY(size_t) ring_ends;
} Placing;

static Vec placed(const Placing *placing, Vec point) {
    return vec_scale(vec_add(point, placing->shift), placing->scale);
}

static Status add_box(const Placing *placing, Bounds box) {
    Vec corners[] = {placed(placing, box.low), placed(placing, box.high)};
    Obstacle shape = {OBSTACLE_BOX, .points = corners, .point_count = 2};
    return obstacles_add(&placing->world->obstacles, &placing->world->space, &shape);
}

static Status append_ring(Placing *placing, const Ring *ring) {
    const Map *map = placing->map;
    for (size_t i = ring == map->rings.items ? 0 : ring[-1].end; i < ring->end; i++)
        TRY(ARRAY_PUSH(placing->points, placed(placing, map->points.items[i])));
    return ARRAY_PUSH(placing->ring_ends, placing->points.count);
}

static Status add_polygon(Placing *placing) {
    Obstacle shape = {OBSTACLE_POLYGON, .points = placing->points.items, .point_count = placing->points.count,
                      .ring_ends = placing->ring_ends.items, .ring_count = placing->ring_ends.count};
    placing->points.count = placing->ring_ends.count = 0;
    return obstacles_add(&placing->world->obstacles, &placing->world->space, &shape);
}

/* Everything but the floors is one polygon. It reaches past the world, so the nearest way out of it is to a floor. */
static Status add_outside(Placing *placing) {
    Vec size = placing->world->space.size;
    double margin = vec_length(size);
    for (int corner = 0; corner < 4; corner++)
        TRY(ARRAY_PUSH(placing->points, vec(corner == 1 || corner == 2 ? size.x + margin : -margin,
                                            corner >= 2 ? size.y + margin : -margin, 0)));
    TRY(ARRAY_PUSH(placing->ring_ends, 4));
    for (size_t i = 0; i < placing->map->rings.count; i++)
        if (placing->map->rings.items[i].is_outline) TRY(append_ring(placing, &placing->map->rings.items[i]));
    return add_polygon(placing);
}

static Status check_rings(Placing *placing) {
    for (size_t i = 0; i < placing->map->rings.count; i++) {
        const Ring *ring = &placing->map->rings.items[i];
        TRY(append_ring(placing, ring));
        if (ring_check(placing->points.items, placing->points.count) != STATUS_OK)
            return FAIL(STATUS_ERROR, "%s:%d: in ring %zu, %s", placing->name, ring->line, i + 1, status_message());
        placing->points.count = placing->ring_ends.count = 0;
    }
    return STATUS_OK;
}

static Status place(Placing *placing) {
    const Map *map = placing->map;
    World *world = placing->world;
    Vec size = placed(placing, map->bounds.high), origin = placed(placing, map->bounds.low);
    TRY(check_rings(placing));
    if (!(size.x - origin.x >= 1e-6 && size.y - origin.y >= 1e-6))
        return FAIL(STATUS_ERROR, "%s: this map is less than a millionth across. Give it a larger scale.",
                    placing->name);
    world->space = (Space){size, 2, {world->space.wraps[0], world->space.wraps[1]}};
    world->origin = origin;
    world->map_cell = map->is_grid ? placing->scale : 0;
    for (size_t i = 0; i < map->boxes.count; i++) TRY(add_box(placing, map->boxes.items[i]));
    if (map->rings.count) TRY(add_outside(placing));
    for (size_t i = 0; i < map->rings.count; i++) {
        if (map->rings.items[i].is_outline) continue;
        TRY(append_ring(placing, &map->rings.items[i]));
        TRY(add_polygon(placing));
    }
    return STATUS_OK;
}

Status map_place(const Map *map, const char *name, double scale, World *world) {
    Vec shift = vec(MAX(0, -map->bounds.low.x), MAX(0, -map->bounds.low.y), 0);
    Placing placing = {map, name, scale, shift, world};
    Status status = place(&placing);
    ARRAY_FREE(placing.points);
    ARRAY_FREE(placing.ring_ends);
    return status;
}
