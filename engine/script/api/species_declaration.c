#include "script/api/species_declaration.h"
#include "base/maths.h"
#include "script/api/members.h"
#include "script/api/species_library.h"
#include "script/errors.h"
#include "script/values.h"

enum { NAME = 1, OPTIONS, VARIABLE_NAMES };

static double number_option(lua_State *lua, const char *name, double otherwise) {
    double value = lua_getfield(lua, OPTIONS, name) == LUA_TNIL ? otherwise : lua_tonumber(lua, -1);
    lua_pop(lua, 1);
    return value;
}

static double property_option(lua_State *lua, int member) {
    return number_option(lua, property_of(member)->name, property_of(member)->first.x);
}

static void set_first(Species *species, int index, double first) {
    species->variables.items[index].first.x = species_column(species, index, PART_X)->fill = first;
}

static void read_body(lua_State *lua, BodyOptions *body) {
    static const char *const MODES[] = {"off", "brake", "sidestep", NULL};
    lua_getfield(lua, OPTIONS, "solid");
    lua_getfield(lua, OPTIONS, "avoid");
    body->solid = lua_toboolean(lua, -2);
    body->avoid = (Avoidance)luaL_checkoption(lua, lua_gettop(lua), "off", MODES);
    lua_pop(lua, 2);
    body->horizon = number_option(lua, "horizon", body->horizon);
    body->view_cos = maths_cos(number_option(lua, "view", PI) / 2);
    body->look_every = (int)number_option(lua, "look_every", body->look_every);
}

static bool is_empty_table(lua_State *lua) {
    int top = lua_gettop(lua);
    bool empty = lua_istable(lua, top) && !lua_getmetatable(lua, top) && (lua_pushnil(lua), !lua_next(lua, top));
    lua_settop(lua, top);
    return empty;
}

/* Agents that exist keep their value, unless they `follow` and still have the old first one. */
static void change_first(lua_State *lua, Species *species, int index, Value first, bool follow) {
    Variable *variable = &species->variables.items[index];
    Value old = variable->first;
    if (follow && first.kind == old.kind && vec_equal(value_vec(first), value_vec(old))) return;
    for (int part = 0; part < PARTS; part++) {
        if (first.part[part] != old.part[part])
            script_check(lua, species_open_column(species, &variable->columns[part]));
        variable->columns[part].fill = first.part[part];
    }
    variable->first = first;
    species_note_kinds(species, index, KINDS(value_kind(first)));
    for (size_t row = 0; row < species->rows && follow; row++) {
        Value value = species_get(species, index, row, COPY_NOW);
        if (value.kind == old.kind && vec_equal(value_vec(value), value_vec(old)))
            script_check(lua, species_set(species, index, row, COPY_NOW, first));
    }
}

static void declare_variables(lua_State *lua, Species *species) {
    lua_getfield(lua, OPTIONS, "vars");
    for (lua_Integer i = 1; lua_rawgeti(lua, VARIABLE_NAMES, i) == LUA_TSTRING; i++, lua_pop(lua, 2)) {
        const char *name = lua_tostring(lua, -1);
        bool number = lua_getfield(lua, -2, name) == LUA_TNUMBER;
        Value first = number ? value_of(KIND_FLOAT, lua_tonumber(lua, -1)) : read_value(lua, -1);
        int known = species_find(species, name);
        if (known >= 0) change_first(lua, species, known, first, false);
        if (known < 0) script_check(lua, species_declare(species, name, first));
        Variable *variable = &species->variables.items[species_find(species, name)];
        variable->fresh_table = is_empty_table(lua);
        for (size_t row = 0; row < species->rows && known < 0 && variable->fresh_table; row++, lua_pop(lua, 1)) {
            lua_newtable(lua);
            script_check(lua, species_set(species, species_find(species, name), row, COPY_NOW, read_value(lua, -1)));
        }
    }
}

static void read_away_while(lua_State *lua, Species *species) {
    bool named = lua_getfield(lua, OPTIONS, "away_while") == LUA_TSTRING;
    int variable = named ? species_find(species, lua_tostring(lua, -1)) : 0;
    if (named && variable < VAR_FIRST_DECLARED) script_error(lua, "away_while must name one of the vars.");
    world_set_away_while(scene_of(lua)->world, species, variable);
    lua_pop(lua, 1);
}

static Value color_option(lua_State *lua, size_t species) {
    if (lua_getfield(lua, OPTIONS, "color") == LUA_TNIL) lua_pushstring(lua, color_series_name((unsigned)species));
    return check_color(lua, lua_gettop(lua));
}

static void push_species_table(lua_State *lua, const Species *species) {
    lua_newtable(lua);
    push_table(lua, TABLE_SPECIES_META);
    lua_setmetatable(lua, -2);
    push_table(lua, TABLE_SPECIES_NUMBERS);
    lua_pushvalue(lua, -2);
    lua_pushinteger(lua, species->index);
    lua_rawset(lua, -3);
    lua_pop(lua, 1);
}

int engine_add_species(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Value color = color_option(lua, scene->species.count);

    Species *species;
    script_check(lua, ARRAY_RESERVE(scene->species, scene->species.count + 1));
    script_check(lua, world_add_species(scene->world, luaL_checkstring(lua, NAME), color, &species));
    SpeciesScript *script = &scene->species.items[scene->species.count++];
    *script = (SpeciesScript){.table = LUA_NOREF, .members = LUA_NOREF};
    script_check(lua, rule_create(&script->rule, &scene->host, species));

    for (int member = 0; member < VAR_FIRST_DECLARED; member++)
        if (property_is_option(member)) set_first(species, member, property_option(lua, member));
    species->max_speed = number_option(lua, "max_speed", species->max_speed);
    read_body(lua, &species->body);
    declare_variables(lua, species);
    read_away_while(lua, species);
    script->members = new_members(lua, species);
    push_species_table(lua, species);
    lua_pushvalue(lua, -1);
    script->table = luaL_ref(lua, LUA_REGISTRYINDEX);
    return 1;
}

int engine_tune_species(lua_State *lua) {
    Species *species = to_species(lua, NAME);
    change_first(lua, species, VAR_COLOR, color_option(lua, species->index), true);
    for (int member = 0; member < VAR_FIRST_DECLARED; member++)
        if (property_is_option(member))
            change_first(lua, species, member, value_of(KIND_FLOAT, property_option(lua, member)), true);
    species->max_speed = number_option(lua, "max_speed", INFINITY);
    species->body = DEFAULT_BODY;
    read_body(lua, &species->body);
    return 0;
}

int engine_change_variables(lua_State *lua) {
    Species *species = to_species(lua, NAME);
    SpeciesScript *script = &scene_of(lua)->species.items[species->index];
    declare_variables(lua, species);
    read_away_while(lua, species);
    int members = new_members(lua, species);
    luaL_unref(lua, LUA_REGISTRYINDEX, script->members);
    script->members = members;
    return 0;
}
