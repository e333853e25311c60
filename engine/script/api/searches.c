#include "script/api/searches.h"
#include "rules/builtins/lower_choosing.h"
#include "rules/builtins/lowerings.h"
#include "script/api/agent.h"
#include "script/api/binding.h"
#include "script/api/choosing.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "sim/query/neighborhood.h"
#include "sim/query/search.h"

typedef struct {
    size_t next, count;
    bool with_offsets;
    Listed items[];
} Listing;

/* In sequence, the loop's own body may have killed those still to come. */
static int next_listed(lua_State *lua) {
    Listing *listing = lua_touserdata(lua, lua_upvalueindex(1));
    while (listing->next < listing->count) {
        const Listed *listed = &listing->items[listing->next++];
        if (!world_alive(scene_of(lua)->world, listed->agent)) continue;
        push_agent(lua, listed->agent);
        if (listing->with_offsets) push_vec(lua, listed->offset);
        return 1 + listing->with_offsets;
    }
    return 0;
}

Listed *push_agent_iterator(lua_State *lua, size_t count, bool with_offsets) {
    Listing *listing = lua_newuserdatauv(lua, sizeof(Listing) + count * sizeof(Listed), 0);
    *listing = (Listing){0, count, with_offsets};
    lua_pushcclosure(lua, next_listed, 1);
    return listing->items;
}

Vec check_position(lua_State *lua, int index) {
    Vec pos = space_flatten(&scene_of(lua)->world->space, check_vec(lua, index, "the position"));
    if (!vec_is_finite(pos)) SCRIPT_FAIL(lua, "api/not-finite", "the position");
    return pos;
}

double check_radius(lua_State *lua, int index) {
    double radius = check_number(lua, index, "the radius");
    if (!(radius >= 0)) SCRIPT_FAIL(lua, "api/negative-radius", radius);
    return radius;
}

static Search read_search(lua_State *lua, const char *method) {
    Scene *scene = scene_of(lua);
    Agent agent = check_self(lua, method);
    Species *own = world_species(scene->world, agent.species);
    Search search = {.radius = check_radius(lua, 2), .in_rule = scene->mode == MODE_RULE};
    search.species = lua_isnoneornil(lua, 3) ? own : to_species(lua, 3);
    if (!search.species) SCRIPT_FAIL(lua, "api/search-without-species", method, described(lua, 3));
    if (search.in_rule) script_check(lua, search_prepare(scene->world, search.species));
    Copy copy;
    size_t row = readable_row(lua, agent, &copy);
    search.center = value_vec(species_get(own, VAR_POS, row, copy));
    search.skip = search.species == own ? (uint32_t)row : NO_ROW;
    return search;
}

static Listed listed_at(const World *world, const Search *search, uint32_t row) {
    return (Listed){species_agent(search->species, row),
                    space_gap(&world->space, search->center, species_vec(search->species, VAR_POS, row))};
}

static Status find_all(Scene *scene, const Search *search) {
    if (search->in_rule)
        radius_stats_add(outbox_radius_stats(scene->world->runtime.outboxes, search->species->index), search->radius,
                         1);
    return search_within(scene->world, search, &scene->found);
}

static int push_found(Scene *scene, lua_State *lua, const Search *search) {
    outbox_count_tests(scene->world->runtime.outboxes, &scene->found);
    const Rows *rows = &scene->found.rows;
    size_t count = rows->count;
    Listed *items = push_agent_iterator(lua, count, true);
    for (size_t i = 0; i < count; i++) items[i] = listed_at(scene->world, search, rows->items[i]);
    return 1;
}

static int agent_neighbors(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Search search = read_search(lua, "neighbors");
    double most = check_optional_number(lua, 4, "the number of neighbours", 0);
    if (!(most >= 0)) script_error(lua, "the number of neighbours must be 0 or more.");
    script_check(lua, lua_isnoneornil(lua, 4) ? find_all(scene, &search)
                                              : search_few(scene->world, &search, floor(most), &scene->found));
    return push_found(scene, lua, &search);
}

static int species_near(lua_State *lua) {
    Scene *scene = scene_of(lua);
    const Space *space = &scene->world->space;
    Search search = {to_species(lua, 1), .skip = NO_ROW, .in_rule = scene->mode == MODE_RULE};
    if (!search.species) script_error(lua, "near needs a species before a colon, as in Fox:near(pos, 5).");
    search.center = space_place(space, check_position(lua, 2));
    search.radius = check_radius(lua, 3);
    if (search.in_rule) script_check(lua, search_prepare(scene->world, search.species));
    script_check(lua, find_all(scene, &search));
    return push_found(scene, lua, &search);
}

static int agent_nearest(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Search search = read_search(lua, "nearest");
    uint32_t row;
    script_check(lua, search_nearest(scene->world, &search, &scene->found, &row));
    outbox_count_tests(scene->world->runtime.outboxes, &scene->found);
    if (row == NO_ROW) {
        lua_pushnil(lua);
        lua_pushnil(lua);
    } else {
        Listed nearest = listed_at(scene->world, &search, row);
        push_agent(lua, nearest.agent);
        push_vec(lua, nearest.offset);
    }
    return 2;
}

static int agent_random_neighbor(lua_State *lua) {
    read_search(lua, "random_neighbor");
    check_where(lua, 4, "random_neighbor");
    lua_settop(lua, 4);
    return call_choosing(lua, "random_neighbor");
}

static int species_at(lua_State *lua) {
    Scene *scene = scene_of(lua);
    World *world = scene->world;
    Species *species = check_species(lua, "at");
    Vec pos = check_position(lua, 2);
    if (scene->mode == MODE_RULE) {
        script_check(lua, search_prepare(world, species));
        radius_stats_add(outbox_radius_stats(world->runtime.outboxes, species->index), cell_reach(&world->space), 1);
    }
    script_check(lua, cell_agents(world, species, pos, scene->mode == MODE_RULE, &scene->found));
    const Rows *rows = &scene->found.rows;
    Listed *items = push_agent_iterator(lua, rows->count, false);
    for (size_t i = 0; i < rows->count; i++) items[i].agent = species_agent(species, rows->items[i]);
    return 1;
}

void open_searches(lua_State *lua) {
    static const Builtin AGENT[] = {
        {"nearest", .binding = agent_nearest, .arguments = 3, .lower = lower_nearest},
        {"neighbors", .binding = agent_neighbors, .arguments = 4, .lower = lower_neighbors},
        {"random_neighbor", .binding = agent_random_neighbor, .arguments = 4, .lower = lower_random_neighbor},
        {NULL},
    };
    static const Builtin SPECIES[] = {
        {"at", .binding = species_at, .arguments = 2, .lower = lower_at},
        {"near", .binding = species_near, .arguments = 3, .lower = lower_near},
        {NULL},
    };
    push_table(lua, TABLE_AGENT_METHODS);
    define_builtins(lua, "agent", AGENT);
    push_table(lua, TABLE_SPECIES_META);
    lua_getfield(lua, -1, "__index");
    define_builtins(lua, "Species", SPECIES);
    lua_pop(lua, 3);
}
