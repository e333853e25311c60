#include "script/sandbox/sandbox.h"
#include "base/files.h"
#include "script/api/binding.h"
#include "script/errors.h"
#include "script/explain.h"
#include "script/libraries.h"
#include "script/lua_messages.h"
#include "script/notes.h"
#include "script/sandbox/guarded_library.h"
#include "script/snapshot/chunks.h"

#include <string.h>

static int copy_text(lua_State *lua) {
    const Text *text = lua_touserdata(lua, 1);
    lua_pushlstring(lua, text->bytes, text->size);
    return 1;
}

/* Frees the text, even if Lua has no memory for its copy. */
static void push_text(lua_State *lua, Text text) {
    lua_pushcfunction(lua, copy_text);
    lua_pushlightuserdata(lua, &text);
    int outcome = lua_pcall(lua, 1, 1, 0);
    memory_free(text.bytes);
    if (outcome != LUA_OK) lua_error(lua);
}

static bool named_by_user(lua_State *lua, const char *name) {
    push_table(lua, TABLE_NAMED_FILES);
    bool named = lua_getfield(lua, -1, name) != LUA_TNIL;
    lua_pop(lua, 2);
    return named;
}

Status read_stored_file(lua_State *lua, const char *name, Text *bytes) {
    const char *folder = scene_of(lua)->folder;
    char real[PATH_SIZE];
    if (named_by_user(lua, name) && (!folder || name[0] == '/' || system_real_path(name, real)))
        return files_read_stored(name, bytes);
    if (folder) return files_read_inside(folder, name, bytes);
    return FAIL_AT(STATUS_ERROR, name, 0, "file/no-folder");
}

void push_file(lua_State *lua, const char *name) {
    Text text = {0};
    script_check(lua, read_stored_file(lua, name, &text));
    script_check(lua, files_decode(name, &text));
    note_encoding(scene_of(lua), name, text.legacy_line);
    push_text(lua, text);
}

static const char *check_name(lua_State *lua, const char *example) {
    if (lua_type(lua, 1) != LUA_TSTRING || !lua_rawlen(lua, 1) || strlen(lua_tostring(lua, 1)) != lua_rawlen(lua, 1))
        SCRIPT_FAIL(lua, "api/file-without-quotes", example, described(lua, 1));
    return lua_tostring(lua, 1);
}

static int read_file(lua_State *lua) {
    push_file(lua, check_name(lua, "read_file(\"counts.csv\")"));
    return 1;
}

static void explain_syntax(lua_State *lua, const char *file) {
    recognise_syntax_error(lua, -1, file);
    lua_pop(lua, 1);
    explain_raised(lua);
    lua_pushstring(lua, diagnostic_words(&scene_of(lua)->raised.diagnostic, (char[MESSAGE_SIZE]){0}));
    remember_raised(lua);
}

bool load_chunk(lua_State *lua, const char *chunk_name) {
    size_t size;
    const char *text = lua_tolstring(lua, -1, &size);
    int outcome = luaL_loadbufferx(lua, text, size, chunk_name, "t");
    if (outcome == LUA_ERRMEM) lua_error(lua);
    if (outcome == LUA_OK) remember_chunk(lua, chunk_name, -2);
    if (chunk_name[0] == '@') {
        push_table(lua, TABLE_SOURCES);
        lua_pushvalue(lua, -3);
        lua_setfield(lua, -2, chunk_name);
        lua_pop(lua, 1);
        if (outcome != LUA_OK) explain_syntax(lua, chunk_name + 1);
    }
    lua_remove(lua, -2);
    return outcome == LUA_OK;
}

void run_file(lua_State *lua, const char *name) {
    size_t size;
    Text text;
    const char *bytes = lua_tolstring(lua, -1, &size), *chunk_name = lua_pushfstring(lua, "@%s", name);
    script_check(lua, text_decode(name, bytes, size, &text));
    note_encoding(scene_of(lua), name, text.legacy_line);
    if (strncmp(text.bytes, "#!", 2) == 0) memcpy(text.bytes, "--", 2);
    push_text(lua, text);
    if (!load_chunk(lua, chunk_name)) lua_error(lua);
    push_script_function(lua, "scene.api.own_names", "make_way");
    lua_pushstring(lua, chunk_name);
    lua_call(lua, 1, 0);
    int result = lua_gettop(lua);
    call_nested(lua, lua, 0);
    lua_settop(lua, result);
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

/* Pushes "tools/steer.lua" for "tools.steer". */
static const char *push_module_file(lua_State *lua, const char *module) {
    const char *folder = scene_of(lua)->folder, *dot = strrchr(module, '.');
    if (named_by_user(lua, module) || (dot && strcmp(dot, ".lua") == 0)) return lua_pushstring(lua, module);
    const char *stem = strchr(module, '/') ? module : luaL_gsub(lua, module, ".", "/");
    const char *ending = folder ? files_lua_ending(lua_pushfstring(lua, "%s/%s", folder, stem)) : NULL;
    return lua_pushfstring(lua, "%s%s", stem, ending ? ending : ".lua");
}

/* A module is named in messages as its scene is, so that both can be found from where the user stands. */
static const char *push_shown_name(lua_State *lua, const char *file) {
    const char *scene = scene_of(lua)->name, *slash = strrchr(scene, '/');
    lua_pushlstring(lua, scene, slash && !named_by_user(lua, file) ? (size_t)(slash - scene) + 1 : 0);
    lua_pushstring(lua, file);
    lua_concat(lua, 2);
    return lua_tostring(lua, -1);
}

static int require_file(lua_State *lua) {
    const char *module = check_name(lua, "require \"helpers\"");
    lua_settop(lua, 1);
    push_table(lua, TABLE_REQUIRED);
    if (lua_getfield(lua, 2, module) != LUA_TNIL) return 1;
    const char *file = push_module_file(lua, module), *shown = push_shown_name(lua, file);
    push_file(lua, file);
    run_file(lua, shown);
    if (lua_isnil(lua, -1)) lua_pushboolean(lua, true);
    lua_pushvalue(lua, -1);
    lua_setfield(lua, 2, module);
    return 1;
}

static void push_pieces(lua_State *lua) {
    luaL_checktype(lua, 1, LUA_TFUNCTION);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (;; luaL_addvalue(&text)) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 0, 1);
        if (lua_type(lua, -1) != LUA_TSTRING || !lua_rawlen(lua, -1)) break;
    }
    lua_pop(lua, 1);
    luaL_pushresult(&text);
}

/* As Lua's load, for text only. */
static int load_text(lua_State *lua) {
    enum { TEXT = 1, NAME, MODE, ENVIRONMENT };
    bool has_environment = !lua_isnone(lua, ENVIRONMENT), whole = lua_isstring(lua, TEXT);
    const char *name = luaL_optstring(lua, NAME, whole ? lua_tostring(lua, TEXT) : "=(load)");
    /* Only files have names that start with @. */
    if (name[0] == '@') name = lua_pushfstring(lua, "=%s", name + 1);
    if (whole)
        lua_pushvalue(lua, TEXT);
    else
        push_pieces(lua);
    if (!load_chunk(lua, name)) {
        lua_pushnil(lua);
        lua_insert(lua, -2);
        return 2;
    }
    if (has_environment) {
        lua_pushvalue(lua, ENVIRONMENT);
        lua_setupvalue(lua, -2, 1);
    }
    return 1;
}

void open_sandbox(lua_State *lua) {
    static const Builtin GLOBALS[] = {
        {"load", .binding = load_text},
        {"read_file", .binding = read_file, .arguments = 1},
        {"require", .binding = require_file, .arguments = 1},
        {NULL},
    };
    const SceneOptions *options = &scene_of(lua)->options;
    if (options->typed) options = options->typed;
    lua_pushglobaltable(lua);
    define_builtins(lua, "", GLOBALS);
    push_table(lua, TABLE_NAMED_FILES);
    for (size_t i = 0; i < options->setting_count; i++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, options->settings[i].value);
    }
    lua_pop(lua, 2);
}
