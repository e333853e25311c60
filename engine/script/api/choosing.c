#include "script/api/choosing.h"
#include "rules/builtins/lower_choosing.h"
#include "script/api/agent.h"
#include "script/api/binding.h"
#include "script/api/species_library.h"
#include "script/errors.h"
#include "script/libraries.h"

#include <stdlib.h>

void check_where(lua_State *lua, int index, const char *method) {
    if (!lua_isnoneornil(lua, index) && !lua_isfunction(lua, index))
        SCRIPT_FAIL(lua, "api/where-without-function", method, described(lua, index));
}

static int call_with(lua_State *lua, const char *name, int arguments) {
    int top = lua_gettop(lua);
    push_script_function(lua, "scene.api.choosing", name);
    for (int i = 1; i <= arguments; i++) lua_pushvalue(lua, i);
    lua_call(lua, arguments, LUA_MULTRET);
    return lua_gettop(lua) - top;
}

int call_choosing(lua_State *lua, const char *name) { return call_with(lua, name, lua_gettop(lua)); }

static bool names_self(lua_State *lua, int function) {
    bool found = false;
    for (int n = 1; !lua_iscfunction(lua, function) && lua_getupvalue(lua, function, n); n++, lua_pop(lua, 1)) {
        const Agent *agent = to_agent(lua, -1);
        found |= agent && agent->id == scene_of(lua)->self.id;
    }
    return found;
}

/* While its id is negated, no agent counts as the one whose rule runs. */
static int negate_self(lua_State *lua) {
    scene_of(lua)->self.id = -scene_of(lua)->self.id;
    return 0;
}

int survey_species(lua_State *lua, const char *name) {
    const Scene *scene = scene_of(lua);
    int arguments = lua_gettop(lua);
    bool as_it_was = scene->mode == MODE_RULE && scene->self.id > 0;
    for (int i = 2; i <= arguments && as_it_was; i++) as_it_was = !names_self(lua, i);
    if (as_it_was) {
        push_table(lua, TABLE_SURVEY);
        lua_toclose(lua, -1); /* so that an error restores it too */
        negate_self(lua);
    }
    return call_with(lua, name, arguments);
}

static int species_random(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Species *species = check_species(lua, "random");
    check_where(lua, 2, "random");
    lua_settop(lua, 2);
    if (!lua_isnil(lua, 2)) return survey_species(lua, "random");
    size_t rank = (size_t)(random_next(scene->random) * (double)species->living);
    if (!species->living) return 1;
    script_check(lua, rank_tree_prepare(scene->world, species));
    push_agent(lua, species->by_id.items[rank_tree_find(species, rank)]);
    return 1;
}

static int species_sample(lua_State *lua) {
    check_species(lua, "sample");
    double size = check_number(lua, 2, "the size of a sample");
    if (!(size >= 0))
        SCRIPT_FAIL(lua, "api/wrong-value", "the size of a sample", "0 or more", isnan(size) ? NAN : size);
    check_where(lua, 3, "sample");
    lua_settop(lua, 3);
    return survey_species(lua, "sample");
}

static int rising(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* (a list of floats, none of them NaN or -0) */
static int engine_sort_numbers(lua_State *lua) {
    size_t count = lua_rawlen(lua, 1);
    double *numbers = lua_newuserdatauv(lua, count * sizeof *numbers, 0);
    for (size_t i = 0; i < count; i++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, 1, (lua_Integer)i + 1);
        numbers[i] = lua_tonumber(lua, -1);
    }
    qsort(numbers, count, sizeof *numbers, rising);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(lua, numbers[i]);
        lua_rawseti(lua, 1, (lua_Integer)i + 1);
    }
    return 0;
}

void open_choosing(lua_State *lua) {
    static const Builtin SPECIES[] = {
        {"random", .binding = species_random, .arguments = 2, .lower = lower_random_agent},
        {"sample", .binding = species_sample, .arguments = 3, .lower = lower_sample},
        {NULL},
    };
    static const Builtin ENGINE[] = {{"sort_numbers", .binding = engine_sort_numbers, .lower = lower_sort_numbers},
                                     {NULL}};
    push_table(lua, TABLE_SPECIES_META);
    lua_getfield(lua, -1, "__index");
    define_builtins(lua, "Species", SPECIES);
    push_table(lua, TABLE_ENGINE);
    define_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_SURVEY);
    lua_newtable(lua);
    lua_pushcfunction(lua, negate_self);
    lua_setfield(lua, -2, "__close");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 4);
}
