#include "script/api/species_library.h"
#include "rules/builtins/lowerings.h"
#include "script/api/agent.h"
#include "script/api/aggregates.h"
#include "script/api/binding.h"
#include "script/api/members.h"
#include "script/api/searches.h"
#include "script/api/vec_library.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/notes.h"
#include "script/values.h"
#include "sim/query/placement.h"

Species *to_species(lua_State *lua, int index) {
    if (!lua_istable(lua, index)) return NULL;
    index = lua_absindex(lua, index);
    push_table(lua, TABLE_SPECIES_NUMBERS);
    lua_pushvalue(lua, index);
    bool found = lua_rawget(lua, -2) != LUA_TNIL;
    Species *species = found ? world_species(scene_of(lua)->world, (size_t)lua_tointeger(lua, -1)) : NULL;
    lua_pop(lua, 2);
    return species;
}

Species *check_species(lua_State *lua, const char *method) {
    Species *species = to_species(lua, 1);
    if (!species) SCRIPT_FAIL(lua, "api/species-colon", method);
    return species;
}

static Vec free_place(lua_State *lua, const Species *species, const Given *radius) {
    Vec pos;
    bool crowded;
    double size = (radius->given ? radius->value : species->variables.items[VAR_RADIUS].first).x;
    script_check(lua, placement_find(scene_of(lua)->world, species, size, &pos, &crowded));
    if (crowded) SCRIPT_NOTE(lua, "note/no-room");
    return pos;
}

static int species_spawn(lua_State *lua) {
    World *world = scene_of(lua)->world;
    Species *species = check_species(lua, "spawn");
    require_sequence(lua, "spawn");
    if (lua_type(lua, 3) == LUA_TNUMBER) SCRIPT_FAIL(lua, "api/spawn-many");
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2) && !lua_istable(lua, 2)) SCRIPT_FAIL(lua, "api/spawn-without-table", described(lua, 2));
    Given *given = read_given(lua, species, 2);
    for (size_t i = VAR_FIRST_DECLARED; i < species->variables.count; i++) {
        if (given[i].given || !species->variables.items[i].fresh_table) continue;
        lua_newtable(lua);
        given[i] = (Given){.given = true, .value = read_value(lua, -1)};
        lua_pop(lua, 1);
    }
    Vec pos = given[VAR_POS].given ? value_vec(given[VAR_POS].value) : free_place(lua, species, &given[VAR_RADIUS]);
    Agent agent;
    script_check(lua, world_spawn(world, species, pos, world_random_heading(world, &world->random), &agent));
    /* The heading and then the speed come last, because they refine the velocity. */
    for (int member = VAR_VEL; member < (int)species->variables.count; member++)
        if (given[member].given) member_set(lua, species, species->rows - 1, COPY_NOW, member, given[member].value);
    for (int member = MEMBER_HEADING; member <= MEMBER_SPEED; member++)
        if (given[member].given) member_set(lua, species, species->rows - 1, COPY_NOW, member, given[member].value);
    push_agent(lua, agent);
    return 1;
}

/* The loop covers those who live when it begins, so spawning in it cannot make it endless. */
static Listed *push_living(lua_State *lua, const Species *species) {
    Listed *items = push_agent_iterator(lua, species->living, false), *next = items;
    for (size_t i = 0; i < species->by_id.count; i++)
        if (world_alive(scene_of(lua)->world, species->by_id.items[i])) next++->agent = species->by_id.items[i];
    return items;
}

static int species_all(lua_State *lua) {
    push_living(lua, check_species(lua, "all"));
    return 1;
}

static int species_shuffled(lua_State *lua) {
    const Species *species = check_species(lua, "shuffled");
    Listed *items = push_living(lua, species);
    for (size_t left = species->living; left > 1; left--) {
        size_t pick = (size_t)(random_next(scene_of(lua)->random) * (double)left);
        Agent picked = items[pick].agent;
        items[pick].agent = items[left - 1].agent;
        items[left - 1].agent = picked;
    }
    return 1;
}

static int meta_tostring(lua_State *lua) {
    lua_pushstring(lua, check_species(lua, "tostring")->name);
    return 1;
}

void open_species(lua_State *lua) {
    static const Builtin METHODS[] = {
        {"all", .binding = species_all, .arguments = 1, .lower = lower_all},
        {"shuffled", .binding = species_shuffled, .arguments = 1, .lower = lower_shuffled},
        {"spawn", .binding = species_spawn, .arguments = 2, .lower = lower_spawn},
        {NULL},
    };
    push_table(lua, TABLE_SPECIES_META);
    fill_metatable(lua, "species", (const luaL_Reg[]){{"__tostring", meta_tostring}, {NULL, NULL}});
    lua_newtable(lua);
    define_builtins(lua, "Species", METHODS);
    define_builtins(lua, "Species", AGGREGATES);
    lua_setfield(lua, -2, "__index");
    push_table(lua, TABLE_ENGINE);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "species_meta");
    lua_pop(lua, 1);
}
