#include "script/api/indexes.h"
#include "script/api/binding.h"
#include "script/api/members.h"
#include "script/api/species_library.h"
#include "script/errors.h"
#include "script/libraries.h"

/* (name or nil, leaf capacity or nil), and gives both as they then are */
static int engine_choose_index(lua_State *lua) {
    IndexChoice *choice = &scene_of(lua)->world->index;
    if (!lua_isnoneornil(lua, 1) && index_kind_named(luaL_checkstring(lua, 1), &choice->kind) != STATUS_OK)
        script_raise(lua);
    choice->leaf_capacity = (uint32_t)luaL_optinteger(lua, 2, choice->leaf_capacity);
    lua_pushstring(lua, INDEX_NAMES[choice->kind]);
    lua_pushinteger(lua, choice->leaf_capacity);
    return 2;
}

static int world_index_report(lua_State *lua) {
    const Scene *scene = scene_of(lua);
    if (scene->mode != MODE_WATCHING)
        script_error(lua, "index_report differs from run to run, so only a measure, a panel or scene.draw may ask.");
    lua_createtable(lua, 0, 3);
    lua_pushstring(lua, INDEX_NAMES[scene->world->index.kind]);
    lua_setfield(lua, -2, "name");
    lua_pushinteger(lua, (lua_Integer)scene->world->runtime.index_work.pairs);
    lua_setfield(lua, -2, "pairs");
    lua_pushnumber(lua, scene->world->runtime.index_work.seconds);
    lua_setfield(lua, -2, "seconds");
    return 1;
}

static int number_variable(lua_State *lua, const Species *species, int key) {
    int member = find_member(lua, species->index, key);
    if (member == MEMBER_NONE) no_such_member(lua, species->index, key, false);
    if (member < VAR_FIRST_DECLARED || species->variables.items[member].type != TYPE_NUMBER)
        script_error(lua, "into must name a number in the species' vars, and '%s' is not one.", lua_tostring(lua, key));
    return member;
}

/* (species, radius, least, a variable's name or nil) */
static int engine_find_clusters(lua_State *lua) {
    Scene *scene = scene_of(lua);
    Species *species = to_species(lua, 1);
    if (!species) script_error(lua, "clusters needs a species before a colon, as in Bird:clusters { radius = 2 }.");
    if (scene->mode == MODE_RULE)
        script_error(lua, "clusters looks at a whole species, so call it in scene.update or a measure, not in step.");
    int into = lua_isnil(lua, 4) ? MEMBER_NONE : number_variable(lua, species, 4);
    if (into != MEMBER_NONE) require_sequence(lua, "number the agents");
    script_check(lua, grouping_find(scene->world, species, lua_tonumber(lua, 2), (size_t)lua_tointeger(lua, 3)));

    const Grouping *found = &scene->world->runtime.grouping;
    for (size_t i = 0; into != MEMBER_NONE && i < found->rows.count; i++)
        member_set(lua, species, found->rows.items[i], COPY_NOW, into, value_of(KIND_FLOAT, found->numbers.items[i]));
    lua_createtable(lua, (int)found->sizes.count, 0);
    for (size_t i = 0; i < found->sizes.count; i++) {
        lua_pushinteger(lua, found->sizes.items[i]);
        lua_rawseti(lua, -2, (lua_Integer)i + 1);
    }
    return 1;
}

void open_indexes(lua_State *lua) {
    static const Builtin WORLD[] = {{"index_report", .binding = world_index_report, .arguments = 1}, {NULL}};
    static const luaL_Reg ENGINE[] = {
        {"choose_index", engine_choose_index}, {"find_clusters", engine_find_clusters}, {NULL, NULL}};
    push_table(lua, TABLE_WORLD);
    define_builtins(lua, "world", WORLD);
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    lua_createtable(lua, INDEX_KINDS, 0);
    for (int kind = 0; kind < INDEX_KINDS; kind++) {
        lua_pushstring(lua, INDEX_NAMES[kind]);
        lua_rawseti(lua, -2, kind + 1);
    }
    lua_setfield(lua, -2, "indexes");
    lua_pop(lua, 2);
}
