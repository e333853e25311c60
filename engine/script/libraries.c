#include "script/libraries.h"
#include "base/assets.h"
#include "base/typed.h"
#include "script/api/agent.h"
#include "script/api/binding.h"
#include "script/api/choosing.h"
#include "script/api/indexes.h"
#include "script/api/members.h"
#include "script/api/searches.h"
#include "script/api/species_declaration.h"
#include "script/api/standard_library.h"
#include "script/api/vec_library.h"
#include "script/api/world_library.h"
#include "script/apply.h"
#include "script/errors.h"
#include "script/explain.h"
#include "script/kinds.h"
#include "script/sandbox/deterministic_names.h"
#include "script/sandbox/deterministic_order.h"
#include "script/sandbox/guarded_library.h"
#include "script/sandbox/sandbox.h"
#include "script/snapshot/names.h"
#include "script/turns.h"

#include <lualib.h>

extern const Assets SCENE_SCRIPTS;

void add_builtins(lua_State *lua, const char *owner, const luaL_Reg *functions) {
    for (; functions->name; functions++) {
        lua_pushcfunction(lua, functions->func);
        name_builtin(lua, owner, functions->name, NULL);
        lua_setfield(lua, -2, functions->name);
    }
}

void replace_builtin(lua_State *lua, const char *owner, const char *name, lua_CFunction function) {
    lua_getglobal(lua, *owner ? owner : LUA_GNAME);
    add_builtins(lua, owner, (const luaL_Reg[]){{name, function}, {NULL, NULL}});
    lua_pop(lua, 1);
}

void keep_stock(lua_State *lua, Stock stock, const char *owner, const char *name) {
    lua_getglobal(lua, *owner ? owner : LUA_GNAME);
    lua_getfield(lua, -1, name);
    scene_of(lua)->stock[stock] = lua_tocfunction(lua, -1);
    lua_pop(lua, 2);
}

void make_keys_weak(lua_State *lua, RegistryTable table) {
    push_table(lua, table);
    lua_newtable(lua);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pop(lua, 1);
}

void fill_metatable(lua_State *lua, const char *type_name, const luaL_Reg *functions) {
    luaL_setfuncs(lua, functions, 0);
    lua_pushstring(lua, type_name);
    lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, type_name);
    lua_setfield(lua, -2, "__metatable");
}

void push_module(lua_State *lua, const char *name) {
    int top = lua_gettop(lua);
    push_table(lua, TABLE_MODULES);
    if (lua_getfield(lua, -1, name) == LUA_TNIL) {
        const char *path = lua_pushfstring(lua, "scripts/%s.lua", luaL_gsub(lua, name, ".", "/"));
        const Asset *script = assets_find(&SCENE_SCRIPTS, path);
        if (!script) script_error(lua, "there is no built-in script %s", path);
        if (luaL_loadbufferx(lua, script->data, script->size, lua_pushfstring(lua, "=%s", path), "t")) lua_error(lua);
        push_table(lua, TABLE_GLOBALS);
        lua_setupvalue(lua, -2, 1);
        lua_call(lua, 0, 1);
        lua_pushvalue(lua, -1);
        lua_setfield(lua, top + 1, name);
    }
    lua_replace(lua, top + 1);
    lua_settop(lua, top + 1);
}

void push_script_function(lua_State *lua, const char *module, const char *name) {
    push_module(lua, module);
    lua_getfield(lua, -1, name);
    lua_remove(lua, -2);
}

static int require_module(lua_State *lua) {
    push_module(lua, luaL_checkstring(lua, 1));
    return 1;
}

static int engine_suggest(lua_State *lua) {
    Suggestion suggestion = suggest_begin(luaL_checkstring(lua, 1));
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) == LUA_TSTRING; i++, lua_pop(lua, 1))
        suggest_offer(&suggestion, lua_tostring(lua, -1));
    lua_pushstring(lua, suggest_text(&suggestion));
    return 1;
}

static int engine_describe(lua_State *lua) {
    lua_pushstring(lua, describe(lua, 1));
    return 1;
}

static int engine_is_vec(lua_State *lua) {
    lua_pushboolean(lua, to_vec(lua, 1) != NULL);
    return 1;
}

static int engine_require_sequence(lua_State *lua) {
    require_sequence(lua, luaL_checkstring(lua, 1));
    return 0;
}

static int engine_wrong_usage(lua_State *lua) {
    scene_of(lua)->failure = STATUS_USAGE;
    return lua_error(lua);
}

/* Gives the number or nil, and the doubt about it if there is one. */
static int engine_read_number(lua_State *lua) {
    TypedNumber number;
    if (typed_number(luaL_checkstring(lua, 1), &number) == STATUS_OK)
        lua_pushnumber(lua, number.value);
    else
        lua_pushnil(lua);
    lua_pushstring(lua, *number.doubt ? number.doubt : NULL);
    return 2;
}

/* It names no line, since the scene is not at fault. */
static int engine_note_setting(lua_State *lua) {
    const SceneOptions *options = &scene_of(lua)->options;
    const char *line = lua_pushfstring(lua, "note: %s", luaL_checkstring(lua, 1));
    if (options->note || options->print)
        (options->note ? options->note : options->print)(options->print_context, line, strlen(line));
    return 0;
}

static int engine_color(lua_State *lua) {
    lua_pushinteger(lua, world_color(scene_of(lua)->world, check_color(lua, 1)));
    return 1;
}

/* Lua's own `next`, in whatever order the table has. */
static int engine_raw_next(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 2);
    return lua_next(lua, 1) ? 2 : 0;
}

static void open_engine(Scene *scene) {
    static const luaL_Reg FUNCTIONS[] = {
        {"color", engine_color},
        {"describe", engine_describe},
        {"is_vec", engine_is_vec},
        {"note_setting", engine_note_setting},
        {"raw_next", engine_raw_next},
        {"read_number", engine_read_number},
        {"most_arguments", engine_most_arguments},
        {"require_sequence", engine_require_sequence},
        {"suggest", engine_suggest},
        {"tune_species", engine_tune_species},
        {"wrong_usage", engine_wrong_usage},
        {NULL, NULL},
    };
    lua_State *lua = scene->lua;
    push_table(lua, TABLE_MODULES);
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", FUNCTIONS);
    lua_pushglobaltable(lua);
    lua_setfield(lua, -2, "globals");
    push_table(lua, TABLE_SCENE);
    lua_setfield(lua, -2, "scene");
    push_table(lua, TABLE_AGENT_METHODS);
    lua_setfield(lua, -2, "agent_methods");
    lua_pushcfunction(lua, luaopen_debug);
    lua_call(lua, 0, 1);
    lua_setfield(lua, -2, "debug");
    lua_newtable(lua);
    lua_setfield(lua, -2, "g"); /* empty until the scene is drawn */
    lua_newtable(lua);
    for (size_t i = 0; i < scene->options.setting_count; i++) {
        lua_pushstring(lua, scene->options.settings[i].value);
        lua_setfield(lua, -2, scene->options.settings[i].name);
    }
    lua_setfield(lua, -2, "settings");
    lua_pushboolean(lua, scene->options.forgiving);
    lua_setfield(lua, -2, "forgiving");
    lua_setfield(lua, -2, "engine");
    lua_pop(lua, 1);
}

/* A scene that names a variable `type` must not break the built-in scripts. */
static void copy_globals(lua_State *lua) {
    push_table(lua, TABLE_GLOBALS);
    lua_pushglobaltable(lua);
    for (lua_pushnil(lua); lua_next(lua, -2);) lua_setfield(lua, -4, lua_tostring(lua, -2));
    lua_pushcfunction(lua, require_module);
    lua_setfield(lua, -3, "require");
    lua_pop(lua, 2);
}

void open_libraries(Scene *scene) {
    lua_State *lua = scene->lua;
    for (int i = 0; i < TABLE_COUNT; i++) {
        lua_newtable(lua);
        scene->tables[i] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    open_standard(lua);
    lua_pushglobaltable(lua);
    open_engine(scene);
    open_sandbox(lua);
    open_guarded(lua);
    open_teaching(lua);
    open_turns(lua);
    open_deterministic_order(lua);
    open_deterministic_names(lua);
    open_vec(lua);
    open_agents(lua);
    open_properties(lua);
    open_world(lua);
    for (size_t i = 0; i < WORLD_KIND_COUNT; i++) WORLD_KINDS[i].open(lua);
    open_searches(lua);
    open_choosing(lua);
    open_apply(lua);
    open_indexes(lua);
    push_table(lua, TABLE_VEC);
    lua_setglobal(lua, "vec");
    copy_globals(lua);
    push_module(lua, "scene.prelude");
    name_public_values(lua);
    lua_settop(lua, 0);
}
