/* Draws a guide outwards from the goals, cheapest station first. A station hopes to share a neighbour's aim, and the
 * obstacles are asked only when its turn comes. */
#include "sim/maps/route_guide.h"

#include "sim/maps/route_fine.h"
#include "sim/maps/route_queue.h"
#include "sim/world.h"

#include <string.h>

#define SQUEEZE_COST 1000.0
#define MIN_CLEARANCE 0.45 /* of a cell */

enum { DEFAULT_STATIONS = 150000, MAX_FOR_A_GRID = 1200000 };

static Bounds extent_of(const World *world) {
    Bounds extent = {world->origin, world->space.size};
    for (int a = 0; a < 3; a++)
        if (world->space.wraps[a]) extent.low.axis[a] = 0;
    return extent;
}

static double count_along(Bounds extent, int axis, double cell) {
    return MAX(1, floor((extent.high.axis[axis] - extent.low.axis[axis]) / cell + 0.5));
}

static double count_within(Bounds extent, double cell) {
    return count_along(extent, 0, cell) * count_along(extent, 1, cell) * count_along(extent, 2, cell);
}

/* A grid map's own cells put a station in the middle of its narrowest door. */
static double cell_of(const World *world, const Route *route) {
    if (route->cell > 0) return route->cell;
    Bounds extent = extent_of(world);
    double cell = world->map_cell;
    if (cell > 0) {
        while (count_within(extent, cell) > MAX_FOR_A_GRID) cell += world->map_cell;
        return cell;
    }
    cell = vec_length(vec_sub(extent.high, extent.low));
    while (count_within(extent, cell * 0.9) <= DEFAULT_STATIONS) cell *= 0.9;
    return cell;
}

double guide_size(const World *world, const Route *route) {
    return count_within(extent_of(world), cell_of(world, route));
}

int guide_around(const Guide *guide, const int place[3], int below, int above, Aim found[GUIDE_MAX_AROUND]) {
    int count = 0, deep = guide->space.dims == 3;
    for (int z = -below * deep; z <= above * deep; z++)
        for (int y = -below; y <= above; y++)
            for (int x = -below; x <= above; x++)
                count += guide_find(guide, (int[]){place[0] + x, place[1] + y, place[2] + z}, &found[count]);
    return count;
}

Option options_take_best(Option *options, int *count) {
    int best = 0;
    for (int i = 1; i < *count; i++)
        if (options[i].cost < options[best].cost) best = i;
    Option taken = options[best];
    options[best] = options[--*count];
    return taken;
}

typedef struct {
    Guide *guide;
    CancelFlag *cancel;
    RouteQueue queue;
} Drawing;

static Room room_at(const Guide *guide, Vec pos) {
    Hit hit = obstacles_nearest(guide->obstacles, pos, guide->clearance + vec_length(guide->spacing));
    if (!hit.id) return ROOM_OPEN;
    return hit.distance < guide->hair ? ROOM_NONE : hit.distance < guide->clearance ? ROOM_TIGHT : ROOM_SOME;
}

static bool same_aim(Aim a, Aim b) { return a.target == b.target && memcmp(a.laps, b.laps, sizeof a.laps) == 0; }

/* A station in the open sees an aim if the neighbours on all sides of the line to it do. */
static bool inherits_view(const Guide *guide, int32_t station, Vec leg, Aim aim) {
    if (guide->stations[station].room != ROOM_OPEN) return false;
    int place[3], sign[3], main = 0;
    guide_place(guide, station, place);
    for (int a = 0; a < 3; a++) {
        sign[a] = (leg.axis[a] > guide->hair) - (leg.axis[a] < -guide->hair);
        if (sign[a] && fabs(leg.axis[a]) * guide->spacing.axis[main] > fabs(leg.axis[main]) * guide->spacing.axis[a])
            main = a;
    }
    for (int axes = 1; axes < 1 << guide->space.dims; axes++) {
        if (!(axes >> main & 1)) continue;
        int beside[3];
        Aim neighbor;
        for (int a = 0; a < 3; a++) beside[a] = place[a] + (axes >> a & 1) * sign[a];
        if (!guide_find(guide, beside, &neighbor)) return false;
        const Station *other = &guide->stations[neighbor.target];
        if (other->stage != STAGE_SETTLED || other->squeezes || !same_aim(guide_beyond(guide, neighbor), aim))
            return false;
    }
    return true;
}

/* The ball starts at the aim, which is known to be outside every obstacle. */
static bool is_possible(const Guide *guide, int32_t station, Aim aim, bool squeezes) {
    Vec pos = guide_position(guide, (Aim){station}), to = guide_position(guide, aim);
    if (squeezes) return guide_is_clear(guide, to, pos, 0, 0);
    if (guide->stations[station].room == ROOM_TIGHT) return false;
    return inherits_view(guide, station, vec_sub(to, pos), aim) || guide_is_clear(guide, to, pos, guide->clearance, 0);
}

/* A goal beside a wall can only be squeezed up to, and must not lose to other goals for that. */
static bool is_on_doorstep(const Guide *guide, Vec pos, Aim aim) {
    double doorstep = 2 * (guide->clearance + vec_length(guide->spacing));
    return aim.target < 0 && vec_length(vec_sub(guide_position(guide, aim), pos)) <= doorstep;
}

static Option option_of(const Guide *guide, Vec pos, Aim aim, bool squeezes) {
    double length = vec_length(vec_sub(guide_position(guide, aim), pos));
    double toll = squeezes && !is_on_doorstep(guide, pos, aim) ? SQUEEZE_COST : 1;
    return (Option){guide_cost(guide, aim) + length * toll, aim, .squeezes = squeezes};
}

static Status adopt(Drawing *drawing, int32_t index, Option option, Stage stage) {
    Station *station = &drawing->guide->stations[index];
    *station = (Station){option.cost, 0, option.aim, station->room, (uint8_t)stage, option.squeezes};
    return route_queue_add(&drawing->queue, (Waiting){option.cost, index});
}

/* The station's hope was in vain, so it takes the best that its settled neighbours really offer. */
static Status reconsider(Drawing *drawing, int32_t station) {
    Guide *guide = drawing->guide;
    Aim around[GUIDE_MAX_AROUND];
    Option options[4 * GUIDE_MAX_AROUND];
    int place[3], count = 0;
    guide_place(guide, station, place);
    Vec pos = guide_position(guide, (Aim){station});
    for (int i = guide_around(guide, place, 1, 1, around); i-- > 0;) {
        if (guide->stations[around[i].target].stage != STAGE_SETTLED) continue;
        Aim beyond = guide_beyond(guide, around[i]);
        bool listed = false;
        for (int n = 0; n < count; n++) listed |= same_aim(options[n].aim, beyond);
        if (!listed) options[count++] = option_of(guide, pos, beyond, false);
        if (!listed && beyond.target < 0) options[count++] = option_of(guide, pos, beyond, true);
        options[count++] = option_of(guide, pos, around[i], false);
        options[count++] = option_of(guide, pos, around[i], true);
    }
    while (count) {
        Option best = options_take_best(options, &count);
        if (is_possible(guide, station, best.aim, best.squeezes)) return adopt(drawing, station, best, STAGE_CHECKED);
    }
    guide->stations[station].stage = STAGE_UNSEEN;
    return STATUS_OK;
}

static Aim seen_from(Aim aim, Aim viewer) {
    for (int a = 0; a < 3; a++) aim.laps[a] = (int16_t)(aim.laps[a] - viewer.laps[a]);
    return aim;
}

static Room find_room(Guide *guide, int32_t index) {
    Station *station = &guide->stations[index];
    if (station->room == ROOM_UNKNOWN) station->room = (uint8_t)room_at(guide, guide_position(guide, (Aim){index}));
    return station->room;
}

static bool improves(const Station *station, Option option) {
    return station->stage == STAGE_UNSEEN || option.cost < station->cost;
}

static Status settle(Drawing *drawing, int32_t index) {
    Guide *guide = drawing->guide;
    Station *station = &guide->stations[index];
    Vec leg = vec_sub(guide_position(guide, station->aim), guide_position(guide, (Aim){index}));
    station->stage = STAGE_SETTLED;
    station->distance = guide_distance(guide, station->aim) + vec_length(leg);
    Aim around[GUIDE_MAX_AROUND];
    int place[3];
    guide_place(guide, index, place);
    for (int i = guide_around(guide, place, 1, 1, around); i-- > 0;) {
        int32_t next = around[i].target;
        const Station *other = &guide->stations[next];
        if (other->stage == STAGE_SETTLED || find_room(guide, next) == ROOM_NONE) continue;
        bool tight = other->room == ROOM_TIGHT;
        Vec pos = guide_position(guide, (Aim){next});
        Aim aim = seen_from(station->aim, around[i]);
        if (tight ? !is_on_doorstep(guide, pos, aim) : station->squeezes && aim.target >= 0)
            aim = seen_from((Aim){index}, around[i]);
        if (other->stage != STAGE_UNSEEN && !other->squeezes && same_aim(aim, other->aim)) continue;
        Option hope = option_of(guide, pos, aim, tight);
        if (improves(other, hope)) TRY(adopt(drawing, next, hope, STAGE_HOPED));
    }
    return STATUS_OK;
}

static Status start_from(Drawing *drawing, Vec goal) {
    Guide *guide = drawing->guide;
    TRY(ARRAY_PUSH(guide->goals, goal));
    Aim around[GUIDE_MAX_AROUND];
    int place[3];
    guide_place_below(guide, goal, place);
    for (int i = guide_around(guide, place, 1, 2, around); i-- > 0;) {
        int32_t next = around[i].target;
        Aim aim = seen_from((Aim){-(int32_t)guide->goals.count}, around[i]);
        if (find_room(guide, next) == ROOM_NONE || !is_possible(guide, next, aim, true)) continue;
        bool squeezes = !is_possible(guide, next, aim, false);
        Option option = option_of(guide, guide_position(guide, (Aim){next}), aim, squeezes);
        if (improves(&guide->stations[next], option)) TRY(adopt(drawing, next, option, STAGE_CHECKED));
    }
    return STATUS_OK;
}

static bool is_free(const Guide *guide, Vec pos) {
    return !obstacles_at(guide->obstacles, pos) && !obstacles_nearest(guide->obstacles, pos, guide->hair).id;
}

/* A goal on a surface, such as an exit in a wall, stands for the free points right beside it. */
static Status add_goal(Drawing *drawing, Vec goal) {
    const Guide *guide = drawing->guide;
    if (is_free(guide, goal)) return start_from(drawing, goal);
    for (int corner = 0; corner < 1 << guide->space.dims; corner++) {
        Vec beside = goal;
        for (int a = 0; a < guide->space.dims; a++) beside.axis[a] += (corner >> a & 1 ? 4 : -4) * guide->hair;
        beside = space_place(&guide->space, beside);
        if (is_free(guide, beside)) TRY(start_from(drawing, beside));
    }
    return STATUS_OK;
}

static Status spread(Drawing *drawing, const Route *route) {
    Guide *guide = drawing->guide;
    for (size_t i = 0; i < route->goals.count; i++) TRY(add_goal(drawing, route->goals.items[i]));
    while (drawing->queue.count) {
        TRY(guide_check_cancel(drawing->cancel));
        Waiting next = route_queue_take(&drawing->queue);
        const Station *station = &guide->stations[next.station];
        if (station->stage == STAGE_UNSEEN || station->stage == STAGE_SETTLED || station->cost != next.cost) continue;
        bool sure =
            station->stage == STAGE_CHECKED || is_possible(guide, next.station, station->aim, station->squeezes);
        TRY(sure ? settle(drawing, next.station) : reconsider(drawing, next.station));
    }
    return STATUS_OK;
}

static void lay_out(Guide *guide, const World *world, const Route *route) {
    Bounds extent = extent_of(world);
    double cell = cell_of(world, route);
    guide->obstacles = &world->obstacles;
    guide->version = world->obstacles.version;
    guide->space = world->space;
    for (int a = 0; a < 3; a++) {
        guide->count[a] = (int)count_along(extent, a, cell);
        guide->spacing.axis[a] = (extent.high.axis[a] - extent.low.axis[a]) / guide->count[a];
    }
    guide->first = vec_add_scaled(extent.low, guide->spacing, 0.5);
    /* The middle of a door may be half a cell from the nearest station. */
    guide->clearance = MAX(cell * MIN_CLEARANCE, guide->radius - cell / 2);
    guide->hair = MAX(cell * 1e-4, obstacles_skin(&world->space) * 4);
}

Status guide_draw(World *world, const Route *route, double radius, Guide **drawn) {
    size_t count = (size_t)guide_size(world, route);
    Drawing drawing = {memory_new(1, sizeof(Guide) + count * sizeof(Station)), &world->runtime.cancel};
    if (!drawing.guide) return FAIL_NO_MEMORY();
    drawing.guide->station_count = count;
    drawing.guide->radius = radius;
    lay_out(drawing.guide, world, route);
    Status status = spread(&drawing, route);
    ARRAY_FREE(drawing.queue);
    if (status == STATUS_OK) status = fine_ways_draw(drawing.guide, drawing.cancel, world->map_cell);
    if (status != STATUS_OK) guide_free(drawing.guide);
    *drawn = status == STATUS_OK ? drawing.guide : NULL;
    return status;
}

void guide_free(Guide *guide) {
    if (!guide) return;
    ARRAY_FREE(guide->goals);
    fine_ways_free(guide->fine);
    memory_free(guide);
}
