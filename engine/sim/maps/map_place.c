/* Turns a map into a world's size and obstacles. */
#include "base/maths.h"
#include "sim/maps/map.h"

#define WGS84_RADIUS 6378137.0
#define WGS84_ECCENTRICITY_SQUARED 0.00669437999014
#define WIDEST_IN_DEGREES 0.5 /* some 50 km */

typedef struct {
    const Map *map;
    World *world;
    ARRAY(Vec) points; /* of the polygon being made */
    ARRAY(size_t) ring_ends;
    size_t *first_inner, *next_inner; /* lists of the outlines in each hole, and after those of the others */
} Placing;

static Vec placed(const Map *map, Vec point) {
    point = vec_add(point, map->shift);
    /* Adding 0 makes a -0 plain. */
    return vec(point.x * map->stretch.x, point.y * map->stretch.y + 0.0, 0);
}

static Status add_box(const Placing *placing, Bounds box) {
    Vec corners[] = {placed(placing->map, box.low), placed(placing->map, box.high)};
    Obstacle shape = {OBSTACLE_BOX, .points = corners, .point_count = 2};
    return obstacles_add(&placing->world->obstacles, &placing->world->space, &shape);
}

static Status append_ring(Placing *placing, size_t ring) {
    const Map *map = placing->map;
    for (size_t i = map_ring_begin(map, ring); i < map->rings.items[ring].end; i++)
        TRY(ARRAY_PUSH(placing->points, placed(map, map->points.items[i])));
    return ARRAY_PUSH(placing->ring_ends, placing->points.count);
}

/* Of the ring that has been appended, less the floors that lie in it. */
static Status add_polygon(Placing *placing, size_t hole) {
    for (size_t inner = placing->first_inner[hole]; inner != NO_RING; inner = placing->next_inner[inner])
        TRY(append_ring(placing, inner));
    Obstacle shape = {OBSTACLE_POLYGON, .points = placing->points.items, .point_count = placing->points.count,
                      .ring_ends = placing->ring_ends.items, .ring_count = placing->ring_ends.count};
    placing->points.count = placing->ring_ends.count = 0;
    return obstacles_add(&placing->world->obstacles, &placing->world->space, &shape);
}

/* Everything round the floors is one polygon. It reaches past the world, so the nearest way out of it is to a floor. */
static Status add_outside(Placing *placing) {
    Vec size = placing->world->space.size;
    double margin = vec_length(size);
    for (int corner = 0; corner < 4; corner++)
        TRY(ARRAY_PUSH(placing->points, vec(corner == 1 || corner == 2 ? size.x + margin : -margin,
                                            corner >= 2 ? size.y + margin : -margin, 0)));
    TRY(ARRAY_PUSH(placing->ring_ends, 4));
    return add_polygon(placing, placing->map->rings.count);
}

static Status add_rings(Placing *placing) {
    const Ring *rings = placing->map->rings.items;
    size_t count = placing->map->rings.count;
    placing->first_inner = memory_new(2 * count + 1, sizeof *placing->first_inner);
    if (!placing->first_inner) return FAIL_NO_MEMORY();
    placing->next_inner = placing->first_inner + count + 1;
    for (size_t i = 0; i <= count; i++) placing->first_inner[i] = NO_RING;
    for (size_t i = count; i-- > 0;) {
        if (!rings[i].is_outline) continue;
        size_t *first = &placing->first_inner[MIN(rings[i].within, count)];
        placing->next_inner[i] = *first;
        *first = i;
    }
    TRY(add_outside(placing));
    for (size_t i = 0; i < count; i++) {
        if (rings[i].is_outline) continue;
        TRY(append_ring(placing, i));
        TRY(add_polygon(placing, i));
    }
    return STATUS_OK;
}

static Status check_rings(Placing *placing, const char *name) {
    const Map *map = placing->map;
    for (size_t i = 0; i < map->rings.count; i++) {
        TRY(append_ring(placing, i));
        Status status = ring_check(placing->points.items, placing->points.count);
        if (status == STATUS_ERROR) status_set_message("in ring %zu, %s", i + 1, status_message());
        TRY(map_fault(map, name, map->rings.items[i].source, status));
        placing->points.count = placing->ring_ends.count = 0;
    }
    return STATUS_OK;
}

static bool is_on_the_globe(Bounds bounds) {
    return bounds.low.x >= -180 && bounds.high.x <= 360 && bounds.low.y >= -90 && bounds.high.y <= 90;
}

/* East and north, at one latitude. That is exact enough for a town. */
static Vec metres_in_a_degree(double latitude) {
    double radians = PI / 180, sine = maths_sin(latitude * radians);
    double squash = 1 - WGS84_ECCENTRICITY_SQUARED * sine * sine, across = WGS84_RADIUS / sqrt(squash) * radians;
    return vec(across * maths_cos(latitude * radians), across * (1 - WGS84_ECCENTRICITY_SQUARED) / squash, 0);
}

/* Sets the shift and the stretch. */
static Status orient(Map *map, const char *name, const MapOptions *options) {
    Vec low = map->bounds.low, high = map->bounds.high, span = vec_sub(high, low);
    bool like_degrees = !map->is_grid && is_on_the_globe(map->bounds) && MAX(span.x, span.y) < WIDEST_IN_DEGREES;
    bool degrees = options->degrees ? options->degrees == CHOICE_YES : like_degrees && map->is_geojson;
    bool north_up = options->north_up ? options->north_up == CHOICE_YES : degrees;
    if (degrees && (map->is_grid || !is_on_the_globe(map->bounds)))
        return FAIL(STATUS_ERROR, "%s: this map's numbers are not longitudes and latitudes. Leave out degrees = true.",
                    name);
    if (like_degrees && !degrees && !options->degrees && MAX(span.x, span.y) * options->scale < WIDEST_IN_DEGREES)
        map_note(map,
                 "%s is only %.2g by %.2g across. If those are degrees of longitude and latitude, give the map "
                 "degrees = true, which turns them into metres.",
                 name, span.x, span.y);
    if (options->threshold > 0 && !map->is_grid) map_note(map, "%s is no picture, so threshold has no effect.", name);
    map->stretch = vec_scale(degrees ? metres_in_a_degree((low.y + high.y) / 2) : vec(1, 1, 0), options->scale);
    map->shift = degrees || north_up ? vec(-low.x, -low.y, 0) : vec(MAX(0, -low.x), MAX(0, -low.y), 0);
    if (north_up) map->shift.y = -high.y, map->stretch.y = -map->stretch.y;
    return STATUS_OK;
}

/* A picture is upright as it is. Mirrored twice it stays so, while its own y counts from the bottom. */
static Bounds upright(const Map *map, Bounds box) {
    double height = map->bounds.high.y;
    if (map->stretch.y > 0) return box;
    return (Bounds){vec(box.low.x, height - box.low.y, 0), vec(box.high.x, height - box.high.y, 0)};
}

static Status place(Placing *placing, Map *map, const char *name, const MapOptions *options) {
    World *world = placing->world;
    TRY(orient(map, name, options));
    Bounds extent = bounds_between(placed(map, map->bounds.low), placed(map, map->bounds.high));
    TRY(check_rings(placing, name));
    if (!(extent.high.x - extent.low.x >= 1e-6 && extent.high.y - extent.low.y >= 1e-6))
        return FAIL(STATUS_ERROR, "%s: this map is less than a millionth across. Give it a larger scale.", name);
    Status status = map_unite(map);
    world->space = (Space){extent.high, 2, {world->space.wraps[0], world->space.wraps[1]}};
    world->origin = extent.low;
    world->map_cell = map->is_grid ? options->scale : 0;
    for (size_t i = 0; i < map->boxes.count; i++) TRY(add_box(placing, upright(map, map->boxes.items[i])));
    if (status == STATUS_OK && !map->is_grid) status = add_rings(placing);
    return map_fault(map, name, 0, status);
}

Status map_place(Map *map, const char *name, const MapOptions *options, World *world) {
    Placing placing = {map, world};
    Status status = place(&placing, map, name, options);
    ARRAY_FREE(placing.points);
    ARRAY_FREE(placing.ring_ends);
    memory_free(placing.first_inner);
    return status;
}
