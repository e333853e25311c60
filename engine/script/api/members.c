#include "script/api/members.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/sandbox/deterministic_names.h"
#include "script/values.h"

#include <string.h>

static const char *member_name(const Species *species, int member) {
    return member < 0 ? property_of(member)->name : species->variables.items[member].name;
}

int new_members(lua_State *lua, const Species *species) {
    lua_newtable(lua);
    for (int member = MEMBER_NONE + 1; member < (int)species->variables.count; member++) {
        if (member >= 0 && member < VAR_POS) continue;
        lua_pushinteger(lua, member);
        lua_setfield(lua, -2, member_name(species, member));
    }
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

int find_member(lua_State *lua, size_t species, int key) {
    key = lua_absindex(lua, key);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, scene_of(lua)->species.items[species].members);
    lua_pushvalue(lua, key);
    int member = lua_rawget(lua, -2) == LUA_TNIL ? MEMBER_NONE : (int)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return member;
}

void no_such_member(lua_State *lua, size_t species, int key, bool methods_too) {
    const Scene *scene = scene_of(lua);
    const char *name = push_shown(lua, key, NULL), *owner = world_species(scene->world, species)->name;
    Suggestion suggestion = suggest_begin(name);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, scene->species.items[species].members);
    offer_keys(lua, -1, &suggestion);
    if (methods_too) {
        lua_rawgeti(lua, LUA_REGISTRYINDEX, scene->species.items[species].table);
        offer_keys(lua, -1, &suggestion);
        push_table(lua, TABLE_AGENT_METHODS);
        offer_keys(lua, -1, &suggestion);
    }
    if (suggest_has_near_name(&suggestion))
        SCRIPT_FAIL(lua, "api/no-variable", article_for(owner), owner, name, suggest_hint(&suggestion));
    SCRIPT_FAIL(lua, "api/undeclared-variable", article_for(owner), owner, name, suggest_hint(&suggestion));
}

Value member_get(const Species *species, size_t row, Copy copy, int member) {
    switch (member) {
    case MEMBER_ID: return value_of(KIND_INTEGER, species_number(species, VAR_ID, row));
    case MEMBER_SPEED: return value_of(KIND_FLOAT, vec_length(value_vec(species_get(species, VAR_VEL, row, copy))));
    case MEMBER_HEADING: return value_of_vec(species_heading(species, row, copy));
    default: return species_get(species, member, row, copy);
    }
}

static _Noreturn void not_finite(lua_State *lua, const char *name, int index) {
    SCRIPT_FAIL(lua, "api/out-of-size", name, push_shown(lua, index, NULL));
}

Value check_color(lua_State *lua, int index) {
    Value value = read_value(lua, index);
    if (value.kind == KIND_VECTOR) return value;
    if (value.kind != KIND_STRING) SCRIPT_FAIL(lua, "api/not-a-color", described(lua, index));
    if (scene_of(lua)->world->palette.items[(size_t)value.x]) return value;
    Suggestion suggestion = suggest_begin(lua_tostring(lua, index));
    color_offer_names(&suggestion);
    SCRIPT_FAIL(lua, "api/no-color", suggestion.wrong, suggest_hint(&suggestion));
}

static void check_range(lua_State *lua, const char *name, int member, int index, Value value) {
    Vec v = space_flatten(&scene_of(lua)->world->space, value_vec(value));
    if (member == VAR_POS && !vec_is_finite(v)) not_finite(lua, name, index);
    if ((member == VAR_VEL || member == MEMBER_HEADING) && !isfinite(vec_dot(v, v))) not_finite(lua, name, index);
    const Property *property = property_of(member);
    if (property->type != TYPE_NUMBER || range_holds(property->range, value.x)) return;
    if (!isfinite(value.x) || member == MEMBER_SPEED) not_finite(lua, name, index);
    SCRIPT_FAIL(lua, "api/wrong-value", name, property->range.wanted, value.x);
}

Value check_member(lua_State *lua, const Species *species, int member, int index) {
    static const char *const WANTED[] = {
        [TYPE_NUMBER] = "a number",
        [TYPE_VECTOR] = "a vector",
        [TYPE_BOOLEAN] = "true or false",
        [TYPE_STRING] = "a string",
    };
    const char *name = member_name(species, member);
    if (member == MEMBER_ID) SCRIPT_FAIL(lua, "api/id-changed");
    if (member == MEMBER_ALIVE) SCRIPT_FAIL(lua, "api/alive-changed");
    if (member == VAR_COLOR) return check_color(lua, index);
    VariableType type = member < 0 ? property_of(member)->type : species->variables.items[member].type;
    bool number = type == TYPE_NUMBER && lua_type(lua, index) == LUA_TNUMBER;
    Value value = number ? value_of(KIND_FLOAT, lua_tonumber(lua, index)) : read_value(lua, index);
    if (!(type_accepts(type) & KINDS(value_kind(value))))
        SCRIPT_FAIL(lua, "api/wrong-variable", article_for(species->name), species->name, name, WANTED[type],
                    described(lua, index));
    if (member < VAR_FIRST_DECLARED) check_range(lua, name, member, index, value);
    return value;
}

static Status set_heading(Species *species, size_t row, Copy copy, Vec direction) {
    double length = vec_length(direction), speed = member_get(species, row, copy, MEMBER_SPEED).x;
    if (length == 0) return STATUS_OK;
    Vec heading = vec_divide(direction, length);
    TRY(species_set(species, VAR_FACING, row, copy, value_of_vec(heading)));
    return species_set(species, VAR_VEL, row, copy, value_of_vec(vec_scale(heading, speed)));
}

static Status set(World *world, Species *species, size_t row, Copy copy, int member, Value value) {
    Vec flat = space_flatten(&world->space, value_vec(value));
    switch (member) {
    case VAR_POS: return world_teleport(world, species, row, copy, flat);
    case VAR_VEL: return species_set_velocity(species, row, copy, flat);
    case MEMBER_HEADING: return set_heading(species, row, copy, flat);
    case MEMBER_SPEED:
        return species_set_velocity(species, row, copy, vec_scale(species_heading(species, row, copy), value.x));
    default: return world_set_variable(world, species, member, row, copy, value);
    }
}

void member_set(lua_State *lua, Species *species, size_t row, Copy copy, int member, Value value) {
    script_check(lua, set(scene_of(lua)->world, species, row, copy, member, value));
}

/* (an entry of engine.properties, a value) -> what the value should have been, or nothing */
static int engine_check_property(lua_State *lua) {
    lua_settop(lua, 2);
    lua_getfield(lua, 1, "member");
    Range range = property_of((int)lua_tointeger(lua, -1))->range;
    if (lua_type(lua, 2) == LUA_TNUMBER && range_holds(range, lua_tonumber(lua, 2))) return 0;
    lua_pushfstring(lua, "a finite number, %s", range.wanted);
    return 1;
}

void open_properties(lua_State *lua) {
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", (const luaL_Reg[]){{"check_property", engine_check_property}, {NULL, NULL}});
    lua_newtable(lua);
    for (int member = MEMBER_NONE + 1; member < VAR_FIRST_DECLARED; member++) {
        const Property *property = property_of(member);
        if (!*property->name) continue;
        lua_newtable(lua);
        lua_pushstring(lua, property->name);
        lua_setfield(lua, -2, "name");
        lua_pushinteger(lua, member);
        lua_setfield(lua, -2, "member");
        push_value(lua, property_is_option(member) ? property->first : value_of(KIND_NIL, 0));
        lua_setfield(lua, -2, "default");
        lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    }
    lua_setfield(lua, -2, "properties");
    lua_pop(lua, 1);
}

/* Lua's order of keys differs between runs, so this names the first in the alphabet. */
static _Noreturn void refuse_unknown_key(lua_State *lua, size_t species, int table) {
    int first = lua_gettop(lua) + 1, key = first + 1;
    lua_pushnil(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_settop(lua, key))
        if (find_member(lua, species, key) == MEMBER_NONE &&
            (lua_isnil(lua, first) || strcmp(push_shown(lua, key, NULL), push_shown(lua, first, NULL)) < 0))
            lua_copy(lua, key, first);
    no_such_member(lua, species, first, false);
}

Given *read_given(lua_State *lua, const Species *species, int table) {
    int end = (int)species->variables.count;
    Given *given = (Given *)lua_newuserdatauv(lua, (size_t)(end - MEMBER_NONE) * sizeof *given, 0) - MEMBER_NONE;
    for (int member = MEMBER_NONE; member < end; member++) given[member].given = false;
    if (lua_isnil(lua, table)) return given;
    int top = lua_gettop(lua);
    luaL_checkstack(lua, end - MEMBER_NONE + LUA_MINSTACK, NULL);
    for (lua_pushnil(lua); lua_next(lua, table); lua_insert(lua, -2)) {
        int member = find_member(lua, species->index, -2);
        if (member == MEMBER_NONE) refuse_unknown_key(lua, species->index, table);
        given[member] = (Given){.given = true, .place = lua_gettop(lua) - 1};
    }
    for (int member = MEMBER_NONE; member < end; member++)
        if (given[member].given) given[member].value = check_member(lua, species, member, given[member].place);
    lua_settop(lua, top);
    return given;
}
