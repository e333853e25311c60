#include "script/errors.h"
#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/explain.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 };

/* The length of a leading "chunk:line: ", or 0. */
static size_t place_length(const char *message, const char *chunk) {
    size_t length = strlen(chunk);
    if (strncmp(message, chunk, length) != 0 || message[length] != ':') return 0;
    size_t digits = strspn(message + length + 1, "0123456789");
    return digits && strncmp(message + length + 1 + digits, ": ", 2) == 0 ? length + digits + 3 : 0;
}

/* The length of the file's name at the start of a message, where Lua cuts a long one to its end; or 0. */
static size_t name_length(const char *message, const char *file) {
    size_t length = strlen(file), kept = LUA_IDSIZE - 4;
    if (place_length(message, file)) return length;
    return length > kept && strncmp(message, "...", 3) == 0 && place_length(message + 3, file + length - kept)
               ? kept + 3
               : 0;
}

static bool push_if_placed(lua_State *lua, const char *message) {
    push_table(lua, TABLE_SOURCES);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const char *chunk = lua_tostring(lua, -2);
        size_t name = chunk[0] == '@' ? name_length(message, chunk + 1) : 0;
        if (name) return lua_pushfstring(lua, "%s%s", chunk + 1, message + name);
    }
    return false;
}

/* Built-in scripts are not the user's business, so their faults are laid at the nearest line that is. */
static void push_with_place(lua_State *lua, const char *message) {
    const char *name = scene_of(lua)->name;
    if (push_if_placed(lua, message)) return;
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        message += place_length(message, frame.short_src);
        if (frame.source[0] != '@') continue;
        lua_pushfstring(lua, "%s:%d: %s", frame.source + 1, frame.currentline, message);
        return;
    }
    bool named = strncmp(message, name, strlen(name)) == 0 && message[strlen(name)] == ':';
    lua_pushfstring(lua, "%s%s%s", named ? "" : name, named ? "" : ": ", message);
}

int place_error(lua_State *lua) {
    if (scene_of(lua)->guard.halted) return 1;
    bool readable = lua_isstring(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL;
    push_with_place(lua, readable ? luaL_tolstring(lua, 1, NULL)
                                  : lua_pushfstring(lua, "error was called with %s, not a message", describe(lua, 1)));
    return 1;
}

static Status fail_with_message(Scene *scene) {
    lua_State *lua = scene->lua;
    Status status = scene->failure;
    if (lua_type(lua, -1) != LUA_TSTRING) return FAIL(status, "%s: an error without a message", scene->name);
    teach_from_error(lua, false);
    return FAIL(status, "%s", lua_tostring(lua, -1));
}

static Status conclude(Scene *scene, int outcome) {
    if (scene->guard.halted) return FAIL(scene->guard.halted, "%s", scene->guard.message);
    if (outcome != LUA_ERRMEM) return outcome == LUA_OK ? STATUS_OK : fail_with_message(scene);
    status_set_no_memory();
    place_message(scene, &scene->guard.starved_at);
    return STATUS_NO_MEMORY;
}

typedef struct {
    void (*body)(Scene *scene, void *context);
    void *context;
} Task;

static int run_task(lua_State *lua) {
    const Task *task = lua_touserdata(lua, 1);
    lua_pop(lua, 1);
    if (!lua_checkstack(lua, 4 * LUA_MINSTACK)) script_halt(lua, FAIL_NO_MEMORY());
    script_poll(lua, NULL);
    task->body(scene_of(lua), task->context);
    return 0;
}

Status script_protect(Scene *scene, Mode mode, void (*body)(Scene *scene, void *context), void *context) {
    lua_State *lua = scene->lua;
    Mode outer_mode = scene->mode;
    Random *outer_random = scene->random;
    scene->mode = mode;
    scene->random = mode == MODE_SEQUENCE ? &scene->world->random
                    : mode == MODE_RULE   ? &scene->rule_random
                                          : &scene->watching_random;
    scene->failure = STATUS_ERROR;
    int top = lua_gettop(lua);
    guard_enter(scene);
    lua_State *outer_thread = scene->guard.running;
    guard_switch_to(lua);
    lua_pushcfunction(lua, place_error);
    lua_pushcfunction(lua, run_task);
    lua_pushlightuserdata(lua, &(Task){body, context});
    Status status = conclude(scene, lua_pcall(lua, 1, 0, top + 1));
    lua_settop(lua, top);
    guard_switch_to(outer_thread);
    guard_leave(scene);
    scene->mode = outer_mode;
    scene->random = outer_random;
    return status;
}

void script_error(lua_State *lua, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    luaL_error(lua, "%s", message);
    __builtin_unreachable();
}

void script_error_in(lua_State *lua, int index, const char *format, ...) {
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    if (function.source[0] != '@') script_error(lua, "%s", message);
    script_error(lua, "%s:%d: %s", function.source + 1, function.linedefined, message);
}

void script_check(lua_State *lua, Status status) {
    if (status == STATUS_OK) return;
    if (status == STATUS_LIMIT)
        script_poll(lua, NULL); /* if the cancel flag ended the work, the watchdog knows why the flag was set */
    if (status == STATUS_NO_MEMORY || status == STATUS_LIMIT) script_halt(lua, status);
    scene_of(lua)->failure = status;
    script_error(lua, "%s", status_message());
}

void script_note(lua_State *lua, Note note, const char *text) {
    Scene *scene = scene_of(lua);
    lua_Debug caller;
    if (scene->notes_given >> note & 1 || !lua_getstack(lua, 1, &caller)) return;
    lua_getinfo(lua, "S", &caller);
    if (strncmp(caller.source, "=scripts/", strlen("=scripts/")) == 0) return;
    scene->notes_given |= 1U << note;
    SourceLine line;
    find_line(lua, &line);
    status_set_message("note: %s", text);
    place_message(scene, &line);
    const SceneOptions *options = &scene->options;
    if (options->note || options->print)
        (options->note ? options->note : options->print)(options->print_context, status_message(),
                                                         strlen(status_message()));
}

const char *article_for(const char *noun) { return noun[0] && strchr("aeiouAEIOU", noun[0]) ? "an" : "a"; }

const char *describe(lua_State *lua, int index) {
    if (to_vec(lua, index)) return "a vector";
    if (to_agent(lua, index)) return "an agent";
    if (to_species(lua, index)) return "a species";
    if (to_field(lua, index)) return "a field";
    switch (lua_type(lua, index)) {
    case LUA_TNONE: return "nothing";
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return lua_toboolean(lua, index) ? "true" : "false";
    case LUA_TSTRING:
        if (lua_rawlen(lua, index) > LONGEST_QUOTE) return "a string";
        return lua_pushfstring(lua, "the string '%s'", lua_tostring(lua, index));
    default: return lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    }
}

double check_number(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TNUMBER)
        script_error(lua, "%s must be a number, not %s.", what, describe(lua, index));
    return lua_tonumber(lua, index);
}

double check_optional_number(lua_State *lua, int index, const char *what, double otherwise) {
    return lua_isnoneornil(lua, index) ? otherwise : check_number(lua, index, what);
}

static int by_text(const void *a, const void *b) { return strcmp(*(const char *const *)a, *(const char *const *)b); }

void offer_keys(lua_State *lua, int table, Suggestion *suggestion) {
    const char *names[256];
    size_t count = 0;
    table = lua_absindex(lua, table);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        if (lua_type(lua, -2) == LUA_TSTRING && count < COUNT_OF(names)) names[count++] = lua_tostring(lua, -2);
    qsort(names, count, sizeof *names, by_text);
    for (size_t i = 0; i < count; i++) suggest_offer(suggestion, names[i]);
}

void require_sequence(lua_State *lua, const char *action) {
    Mode mode = scene_of(lua)->mode;
    if (mode == MODE_RULE && !scene_of(lua)->self.id)
        script_error(lua, "a field's step cannot %s, because all cells step at once. Return the cell's new value.",
                     action);
    if (mode == MODE_RULE)
        script_error(lua, "step cannot %s, because all agents step at once. Do it in a function given to self:later.",
                     action);
    if (mode == MODE_WATCHING)
        script_error(lua, "a measure or a drawing only looks at the world, and cannot %s.", action);
}
