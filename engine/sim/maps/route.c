#include "sim/maps/route.h"

#include "base/limits.h"
#include "sim/maps/route_fine.h"
#include "sim/world.h"

enum { MAX_STATIONS = 1 << 23, STATIONS_KEPT = 1 << 22, IDLE_STATIONS_KEPT = 1 << 18, FEW_ROUTES = 64 };

static void drop_guide(Routes *routes, size_t *entry) {
    Route *route = &routes->list.items[*entry];
    routes->stations -= route->guide->station_count;
    guide_free(route->guide);
    route->guide = NULL;
    route->drawn_before = true;
    *entry = routes->guided.items[--routes->guided.count];
}

Status routes_add(World *world, double radius, double cell, size_t *index) {
    Route route = {.radius = radius, .cell = cell};
    double size = guide_size(world, &route);
    if (size > MAX_STATIONS)
        return FAIL(STATUS_ERROR,
                    "with a cell of %g this route has %.0f cells, and the limit is %d. Use a larger cell.", cell, size,
                    MAX_STATIONS);
    Routes *routes = &world->routes;
    *index = routes->vacant.count ? routes->vacant.items[--routes->vacant.count] : routes->list.count;
    if (*index == routes->list.count) return ARRAY_PUSH(routes->list, route);
    Route *old = &routes->list.items[*index];
    for (size_t *entry = routes->guided.items; old->guide; entry++)
        if (*entry == *index) drop_guide(routes, entry);
    ARRAY_FREE(old->goals);
    *old = route;
    return STATUS_OK;
}

bool routes_need_sweep(const Routes *routes) {
    return !routes->vacant.count && routes->list.count >= MAX(FEW_ROUTES, routes->held + routes->held / 4);
}

Status routes_sweep(Routes *routes, const bool *held) {
    for (size_t i = 0; i < routes->list.count; i++)
        if (!held[i]) TRY(ARRAY_PUSH(routes->vacant, i));
    routes->held = routes->list.count - routes->vacant.count;
    return STATUS_OK;
}

Status route_aim(World *world, size_t index, const Vec *goals, size_t count) {
    Route *route = &world->routes.list.items[index];
    TRY(ARRAY_RESERVE(route->goals, count));
    for (size_t i = 0; i < count; i++) {
        Vec goal = space_place(&world->space, space_flatten(&world->space, goals[i]));
        route->aimed_anew |= i >= route->goals.count || !vec_equal(goal, route->goals.items[i]);
        route->goals.items[i] = goal;
    }
    route->aimed_anew |= count != route->goals.count;
    route->goals.count = count;
    return STATUS_OK;
}

void routes_free(Routes *routes) {
    for (size_t i = 0; i < routes->list.count; i++) {
        ARRAY_FREE(routes->list.items[i].goals);
        guide_free(routes->list.items[i].guide);
    }
    ARRAY_FREE(routes->list);
    ARRAY_FREE(routes->vacant);
    ARRAY_FREE(routes->guided);
}

static bool drop_oldest_guide(Routes *routes, int64_t used_before) {
    size_t *oldest = routes->guided.items;
    for (size_t *other = oldest; other < routes->guided.items + routes->guided.count; other++)
        if (routes->list.items[*other].last_use < routes->list.items[*oldest].last_use) oldest = other;
    if (routes->list.items[*oldest].last_use >= used_before) return false;
    drop_guide(routes, oldest);
    return true;
}

/* A guide that nobody asked in the last step is mostly one that the scene has let go of, so those go early. One that
 * had to be drawn again is known to be wanted. */
static void make_room(Routes *routes, int64_t step, bool alone) {
    for (size_t i = routes->guided.count; i-- > 0 && routes->stations > IDLE_STATIONS_KEPT;) {
        const Route *route = &routes->list.items[routes->guided.items[i]];
        if (route->last_use < step - 1 && !route->drawn_before) drop_guide(routes, &routes->guided.items[i]);
    }
    double kept = MIN(STATIONS_KEPT, limit_of(LIMIT_MEMORY) / 4 / sizeof(Station));
    while ((double)routes->stations > kept)
        if (!drop_oldest_guide(routes, alone ? INT64_MAX : step)) break;
}

/* A solid agent that heads straight for a corner barely slides round it, so a way leaves it room unasked. */
static double radius_of(const World *world, const Route *route) {
    if (route->radius >= 0) return route->radius;
    double least = INFINITY;
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        if (species->body.solid) least = MIN(least, species->variables.items[VAR_RADIUS].first.x);
    }
    return least < INFINITY ? least : 0;
}

Status route_prepare(World *world, size_t index, bool alone) {
    Routes *routes = &world->routes;
    Route *route = &routes->list.items[index];
    route->last_use = world->steps;
    double radius = radius_of(world, route);
    if (route->guide && !route->aimed_anew && route->guide->radius == radius &&
        route->guide->version == world->obstacles.version)
        return STATUS_OK;
    if (!route->guide) make_room(routes, world->steps, alone);
    Guide *guide;
    TRY(ARRAY_RESERVE(routes->guided, routes->guided.count + 1));
    TRY(obstacles_prepare(&world->obstacles));
    TRY(guide_draw(world, route, radius, &guide));
    if (!route->guide) {
        routes->guided.items[routes->guided.count++] = index;
        routes->stations += guide->station_count;
    }
    guide_free(route->guide);
    route->guide = guide;
    route->aimed_anew = false;
    return STATUS_OK;
}

/* Leaves out a station that the position is already at. */
static int add_option(const Guide *guide, Vec pos, Aim aim, Aim station, Option *option) {
    double length = vec_length(vec_sub(guide_position(guide, aim), pos));
    *option = (Option){guide_cost(guide, aim) + length, aim, station};
    return aim.target < 0 || length > guide->hair;
}

/* Half the clearance leaves some play round each station, for those whose steps do not land exactly on it. */
static bool can_take(const Guide *guide, Vec pos, Option option) {
    bool roomy = !option.squeezes && option.aim.target >= 0 && guide->stations[option.aim.target].room != ROOM_TIGHT;
    return guide_is_clear(guide, guide_position(guide, option.station), pos, 0, guide->hair) &&
           guide_is_clear(guide, pos, guide_position(guide, option.aim), roomy ? guide->clearance / 2 : 0, 0);
}

/* Among the stations round a position, and `wider` more on each side. */
static bool find_aim(const Guide *guide, Vec pos, int wider, Option *found) {
    Aim around[GUIDE_MAX_AROUND];
    Option options[3 * GUIDE_MAX_AROUND];
    int place[3], count = 0;
    bool open = false;
    guide_place_below(guide, pos, place);
    for (int i = guide_around(guide, place, wider, 1 + wider, around); i-- > 0;) {
        const Station *station = &guide->stations[around[i].target];
        if (station->stage != STAGE_SETTLED) continue;
        open |= !wider && station->room == ROOM_OPEN;
        count += add_option(guide, pos, guide_beyond(guide, around[i]), around[i], &options[count]);
        if (open || !add_option(guide, pos, around[i], around[i], &options[count])) continue;
        /* Brushing past a corner to reach the station comes after any roomier way. */
        options[count + 1] = (Option){options[count].cost + vec_length(guide->spacing), around[i], around[i], true};
        count += 2;
    }
    while (count) {
        *found = options_take_best(options, &count);
        if (open || can_take(guide, pos, *found)) return true;
    }
    return false;
}

/* Whether the whole body can take this way: it squeezes nowhere, and is not only seen through a slit. */
static bool is_roomy(const Guide *guide, Vec pos, Option option) {
    return !guide_squeezes_after(guide, option.aim) &&
           (guide_is_clear(guide, pos, guide_position(guide, option.station), guide->radius, 0) ||
            guide_is_clear(guide, pos, guide_position(guide, option.aim), guide->radius, 0));
}

Way route_way(const World *world, size_t route, Vec pos) {
    const Guide *guide = world->routes.list.items[route].guide;
    Option best;
    Way way;
    pos = space_place(&world->space, pos);
    bool found = find_aim(guide, pos, 0, &best) || find_aim(guide, pos, 1, &best);
    if (guide->fine && !(found && is_roomy(guide, pos, best)) && fine_ways_find(guide, pos, &way)) return way;
    if (!found) return (Way){.distance = INFINITY};
    Vec leg = vec_sub(guide_position(guide, best.aim), pos);
    return (Way){guide_distance(guide, best.aim) + vec_length(leg), vec_unit(leg)};
}
