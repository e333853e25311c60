#include "script/errors.h"
#include "script/api/agent.h"
#include "script/api/field_library.h"
#include "script/api/species_library.h"
#include "script/api/vec_library.h"
#include "script/explain.h"
#include "script/lua_messages.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_QUOTE = 40 };

/* Built-in scripts are not the user's business, so their faults are laid at the nearest line that is. */
static void place_at_user_line(lua_State *lua, Diagnostic *diagnostic) {
    SourceLine line;
    find_line(lua, &line);
    if (line.file[0]) diagnostic_place(diagnostic, line.file, line.line);
}

int place_error(lua_State *lua) {
    Scene *scene = scene_of(lua);
    if (scene->guard.halted) return 1;
    Diagnostic *diagnostic = &scene->raised.diagnostic;
    recognise_error(lua, 1);
    if (!diagnostic->place.file[0]) place_at_user_line(lua, diagnostic);
    if (!diagnostic->place.file[0]) diagnostic_place(diagnostic, scene->name, 0);
    lua_pushstring(lua, diagnostic_words(diagnostic, (char[MESSAGE_SIZE]){0}));
    remember_raised(lua);
    return 1;
}

static Status fail_as_raised(Scene *scene) {
    Status status = scene->failure;
    /* The message handler may have failed, or a __close may have caught another error since. */
    if (lua_type(scene->lua, -1) != LUA_TSTRING) return FAIL(status, "%s: an error without a message", scene->name);
    if (!was_raised(scene->lua, -1)) return FAIL(status, "%s", lua_tostring(scene->lua, -1));
    explain_raised(scene->lua);
    status_set_diagnostic(&scene->raised.diagnostic);
    return status;
}

static Status conclude(Scene *scene, int outcome) {
    if (scene->guard.halted) {
        status_set_diagnostic(&scene->guard.reason);
        return scene->guard.halted;
    }
    if (outcome != LUA_ERRMEM) return outcome == LUA_OK ? STATUS_OK : fail_as_raised(scene);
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
    scene->described_nil = false;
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

static void begin_raising(Scene *scene) {
    scene->raised = (Raised){*status_diagnostic(), RAISED_BY_ENGINE, scene->described_nil};
    scene->described_nil = false;
}

void push_raised(lua_State *lua) {
    begin_raising(scene_of(lua));
    place_at_user_line(lua, &scene_of(lua)->raised.diagnostic);
    lua_pushstring(lua, status_message());
    remember_raised(lua);
}

/* For a scene's pcall, the string starts with the caller's place, as Lua's own errors do. */
void script_raise(lua_State *lua) {
    luaL_where(lua, 1);
    push_raised(lua);
    lua_concat(lua, 2);
    remember_raised(lua);
    lua_error(lua);
    __builtin_unreachable();
}

void script_raise_in(lua_State *lua, int index) {
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    if (function.source[0] != '@') script_raise(lua);
    status_place(function.source + 1, function.linedefined);
    begin_raising(scene_of(lua));
    lua_pushstring(lua, status_message());
    remember_raised(lua);
    lua_error(lua);
    __builtin_unreachable();
}

void script_error(lua_State *lua, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    status_set_formatted(format, arguments);
    va_end(arguments);
    script_raise(lua);
}

void script_error_in(lua_State *lua, int index, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    status_set_formatted(format, arguments);
    va_end(arguments);
    script_raise_in(lua, index);
}

void script_check(lua_State *lua, Status status) {
    if (status == STATUS_OK) return;
    if (status == STATUS_LIMIT)
        script_poll(lua, NULL); /* if the cancel flag ended the work, the watchdog knows why the flag was set */
    if (status == STATUS_NO_MEMORY || status == STATUS_LIMIT) script_halt(lua, status);
    scene_of(lua)->failure = status;
    script_raise(lua);
}

const char *article_for(const char *noun) { return noun[0] && strchr("aeiouAEIOU", noun[0]) ? "an" : "a"; }

MessageArgument described(lua_State *lua, int index) {
    if (to_vec(lua, index)) return as_phrase("value/vector", NULL);
    if (to_agent(lua, index)) return as_phrase("value/agent", NULL);
    if (to_species(lua, index)) return as_phrase("value/species", NULL);
    if (to_field(lua, index)) return as_phrase("value/field", NULL);
    scene_of(lua)->described_nil |= lua_isnil(lua, index);
    switch (lua_type(lua, index)) {
    case LUA_TNONE: return as_phrase("value/nothing", NULL);
    case LUA_TNIL: return as_phrase("value/nil", NULL);
    case LUA_TBOOLEAN: return as_phrase(lua_toboolean(lua, index) ? "value/true" : "value/false", NULL);
    case LUA_TNUMBER: return as_phrase("value/number", NULL);
    case LUA_TTABLE: return as_phrase("value/table", NULL);
    case LUA_TFUNCTION: return as_phrase("value/function", NULL);
    case LUA_TSTRING:
        if (lua_rawlen(lua, index) > LONGEST_QUOTE) return as_phrase("value/string", NULL);
        return as_phrase("value/quoted", lua_tostring(lua, index));
    default: return as_phrase("value/other", luaL_typename(lua, index));
    }
}

const char *describe(lua_State *lua, int index) {
    MessageArgument phrase = described(lua, index);
    if (!phrase.text) return message_sentence(phrase.code);
    Message message;
    char words[MESSAGE_SIZE];
    message_set(&message, MESSAGE(phrase.code, phrase.text));
    message_words(&message, words, sizeof words);
    return lua_pushstring(lua, words);
}

double check_number(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TNUMBER) SCRIPT_FAIL(lua, "api/not-a-number", what, described(lua, index));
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
    if (mode == MODE_RULE) SCRIPT_FAIL(lua, scene_of(lua)->self.id ? "api/in-rule" : "api/in-field-rule", action);
    if (mode == MODE_WATCHING) SCRIPT_FAIL(lua, "api/in-watcher", action);
}
