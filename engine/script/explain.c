#include "script/explain.h"
#include "script/errors.h"
#include "script/libraries.h"

static int explain(lua_State *lua) {
    push_script_function(lua, "scene.explain.explain", "explain");
    lua_insert(lua, 1);
    lua_call(lua, 2, 1);
    return 1;
}

void teach_from_error(lua_State *lua, bool of_syntax) {
    lua_pushcfunction(lua, explain);
    lua_pushvalue(lua, -2);
    lua_pushboolean(lua, of_syntax);
    bool explained = lua_pcall(lua, 2, 1, 0) == LUA_OK && lua_type(lua, -1) == LUA_TSTRING;
    lua_remove(lua, explained ? -2 : -1);
}

void check_callbacks(lua_State *lua) {
    push_script_function(lua, "scene.explain.callbacks", "check");
    lua_call(lua, 0, 0);
}

static void give_notes(Scene *scene, const char *module, const char *function) {
    size_t size;
    push_script_function(scene->lua, module, function);
    lua_call(scene->lua, 0, 1);
    const char *notes = lua_tolstring(scene->lua, -1, &size);
    if (size && scene->options.note) scene->options.note(scene->options.print_context, notes, size);
}

static void note_slips(Scene *scene, void *unused) { give_notes(scene, "scene.explain.explain", "notes"); }
static void note_writes(Scene *scene, void *unused) { give_notes(scene, "scene.explain.writes", "after"); }

static void remember_variables(Scene *scene, void *measure) {
    push_script_function(scene->lua, "scene.explain.writes", "before");
    lua_pushinteger(scene->lua, *(lua_Integer *)measure);
    lua_call(scene->lua, 1, 0);
}

static void try_panels(Scene *scene, void *unused) {
    push_script_function(scene->lua, "scene.session.panels", "try_all");
    lua_call(scene->lua, 0, 0);
}

Status scene_try_watchers(Scene *scene, Status (*draw)(Scene *scene)) {
    TRY(script_protect(scene, MODE_WATCHING, try_panels, NULL));
    for (lua_Integer measure = 1; measure <= (lua_Integer)scene_measure_count(scene); measure++) {
        TRY(script_protect(scene, MODE_WATCHING, remember_variables, &measure));
        TRY(scene_measure(scene, (size_t)measure - 1, &(double){0}));
        TRY(script_protect(scene, MODE_WATCHING, note_writes, NULL));
    }
    TRY(script_protect(scene, MODE_WATCHING, remember_variables, &(lua_Integer){0}));
    TRY(draw(scene));
    return script_protect(scene, MODE_WATCHING, note_writes, NULL);
}

Status scene_note_slips(Scene *scene) { return script_protect(scene, MODE_WATCHING, note_slips, NULL); }

static int engine_is_scenes_function(lua_State *lua) {
    lua_Debug function;
    lua_settop(lua, 1);
    lua_pushboolean(lua, lua_isfunction(lua, 1) && lua_getinfo(lua, ">S", &function) && function.source[0] == '@');
    return 1;
}

/* (function, message) */
static int engine_fail_in(lua_State *lua) { script_error_in(lua, 1, "%s", luaL_checkstring(lua, 2)); }

void open_teaching(lua_State *lua) {
    static const luaL_Reg ENGINE[] = {
        {"fail_in", engine_fail_in}, {"is_scenes_function", engine_is_scenes_function}, {NULL, NULL}};
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_SOURCES);
    lua_setfield(lua, -2, "sources");
    push_table(lua, TABLE_BUILTIN_NAMES);
    lua_setfield(lua, -2, "builtin_names");
    lua_pop(lua, 1);
}
