#include "script/explain.h"
#include "script/errors.h"
#include "script/libraries.h"
#include "script/lua_messages.h"
#include "script/notes.h"

static int explain(lua_State *lua) {
    static const char *const TEACHERS[] = {
        [RAISED_BY_ENGINE] = "trace_nil", [RAISED_BY_LUA] = "runtime", [RAISED_BY_PARSER] = "syntax"};
    Raised *raised = lua_touserdata(lua, 1);
    Diagnostic *diagnostic = &raised->diagnostic;
    push_script_function(lua, "scene.explain.explain", TEACHERS[raised->origin]);
    lua_pushstring(lua, diagnostic->place.file);
    lua_pushinteger(lua, MAX(diagnostic->place.line, 1));
    lua_pushstring(lua, message_argument(&diagnostic->message, "words"));
    lua_call(lua, 3, raised->origin == RAISED_BY_ENGINE ? 1 : 2);
    if (lua_isnil(lua, -1)) return 0;
    Message message;
    read_message(lua, -1, &message);
    if (raised->origin == RAISED_BY_ENGINE) {
        message_append(&diagnostic->message, as_message(&message));
    } else {
        diagnostic->message = message;
        diagnostic->place.line = (int)lua_tointeger(lua, -2);
    }
    return 0;
}

void explain_raised(lua_State *lua) {
    Raised raised = scene_of(lua)->raised;
    if (raised.origin == RAISED_BY_ENGINE && !raised.about_nil) return;
    if (raised.origin != RAISED_BY_PARSER && raised.diagnostic.place.line <= 0) return;
    lua_pushcfunction(lua, explain);
    lua_pushlightuserdata(lua, &raised);
    if (lua_pcall(lua, 1, 0, 0) != LUA_OK) lua_pop(lua, 1);
    scene_of(lua)->raised = (Raised){raised.diagnostic};
}

static void call_script(lua_State *lua, const char *module, const char *function) {
    push_script_function(lua, module, function);
    lua_call(lua, 0, 0);
}

void check_callbacks(lua_State *lua) { call_script(lua, "scene.explain.callbacks", "check"); }
void note_unsteady_code(lua_State *lua) { call_script(lua, "scene.explain.gaps", "note"); }

static void note_slips(Scene *scene, void *unused) { call_script(scene->lua, "scene.explain.explain", "notes"); }
static void note_writes(Scene *scene, void *unused) { call_script(scene->lua, "scene.explain.writes", "after"); }

static void remember_variables(Scene *scene, void *measure) {
    push_script_function(scene->lua, "scene.explain.writes", "before");
    lua_pushinteger(scene->lua, *(lua_Integer *)measure);
    lua_call(scene->lua, 1, 0);
}

static void try_panels(Scene *scene, void *unused) { call_script(scene->lua, "scene.session.panels", "try_all"); }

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

static void set_diagnostic(lua_State *lua, int message) {
    Diagnostic diagnostic = {0};
    read_message(lua, message, &diagnostic.message);
    status_set_diagnostic(&diagnostic);
}

/* (function, message) */
static int engine_fail_in(lua_State *lua) {
    set_diagnostic(lua, 2);
    script_raise_in(lua, 1);
}

/* (message): the string to give to `error` */
static int engine_raised(lua_State *lua) {
    set_diagnostic(lua, 1);
    push_raised(lua);
    return 1;
}

/* A message handler, for errors that are only answered. */
static int engine_error_words(lua_State *lua) {
    recognise_error(lua, 1);
    lua_pushstring(lua, diagnostic_words(&scene_of(lua)->raised.diagnostic, (char[MESSAGE_SIZE]){0}));
    return 1;
}

static int engine_described(lua_State *lua) {
    push_phrase(lua, described(lua, 1));
    return 1;
}

/* (wrong name, list of valid ones) */
static int engine_hint(lua_State *lua) {
    Suggestion suggestion = suggest_begin(luaL_checkstring(lua, 1));
    for (lua_Integer i = 1; lua_rawgeti(lua, 2, i) == LUA_TSTRING; i++, lua_pop(lua, 1))
        suggest_offer(&suggestion, lua_tostring(lua, -1));
    push_phrase(lua, suggest_hint(&suggestion));
    return 1;
}

void open_teaching(lua_State *lua) {
    static const luaL_Reg ENGINE[] = {
        {"described", engine_described},
        {"error_words", engine_error_words},
        {"fail_in", engine_fail_in},
        {"hint", engine_hint},
        {"is_scenes_function", engine_is_scenes_function},
        {"raised", engine_raised},
        {NULL, NULL},
    };
    open_notes(lua);
    push_table(lua, TABLE_ENGINE);
    add_builtins(lua, "engine", ENGINE);
    push_table(lua, TABLE_SOURCES);
    lua_setfield(lua, -2, "sources");
    push_table(lua, TABLE_BUILTIN_NAMES);
    lua_setfield(lua, -2, "builtin_names");
    lua_pop(lua, 1);
}
