#include "script/notes.h"
#include "script/lua_messages.h"

#include <string.h>

void give_note(const Scene *scene, const Diagnostic *note) {
    const SceneOptions *options = &scene->options;
    char words[MESSAGE_SIZE];
    diagnostic_words(note, words);
    if (options->note || options->print)
        (options->note ? options->note : options->print)(options->print_context, words, strlen(words));
}

/* In the order of their bits in the snapshot format. */
static const char *const SAVED[] = {"note/unordered-keys", "note/weak-table", "note/no-room", "note/later-dropped"};

/* The registry has each such code as a key. */
static bool is_claimed(lua_State *lua, const char *code) {
    bool claimed = lua_getfield(lua, LUA_REGISTRYINDEX, code) != LUA_TNIL;
    lua_pop(lua, 1);
    return claimed;
}

bool claim_note(lua_State *lua, const char *code) {
    if (is_claimed(lua, code)) return false;
    lua_pushboolean(lua, true);
    lua_setfield(lua, LUA_REGISTRYINDEX, code);
    return true;
}

uint64_t notes_claimed(lua_State *lua) {
    uint64_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(SAVED); i++) bits |= (uint64_t)is_claimed(lua, SAVED[i]) << i;
    return bits;
}

void claim_notes(lua_State *lua, uint64_t bits) {
    for (size_t i = 0; i < COUNT_OF(SAVED); i++)
        if (bits >> i & 1) claim_note(lua, SAVED[i]);
}

static void note_running_line(lua_State *lua, const MessageArgument *message) {
    SourceLine line;
    find_line(lua, &line);
    Diagnostic note;
    diagnostic_set_note(&note, line.file[0] ? line.file : scene_of(lua)->name, line.line, message);
    give_note(scene_of(lua), &note);
}

void script_note_coded(lua_State *lua, const MessageArgument *message) {
    lua_Debug caller;
    if (!lua_getstack(lua, 1, &caller)) return;
    lua_getinfo(lua, "S", &caller);
    if (strncmp(caller.source, "=scripts/", strlen("=scripts/")) == 0 || !claim_note(lua, message[0].text)) return;
    note_running_line(lua, message);
}

void script_note_always(lua_State *lua, const char *text) { note_running_line(lua, MESSAGE("plain", text)); }

void note_encoding(const Scene *scene, const char *file, int line) {
    if (!line) return;
    Diagnostic note;
    diagnostic_set_note(&note, file, line, MESSAGE("note/not-unicode"));
    give_note(scene, &note);
}

/* (file, line, message) */
static int engine_note(lua_State *lua) {
    Diagnostic note = {.is_note = true};
    read_message(lua, 3, &note.message);
    diagnostic_place(&note, luaL_checkstring(lua, 1), (int)luaL_checkinteger(lua, 2));
    give_note(scene_of(lua), &note);
    return 0;
}

/* (text): about the scene's line that is running */
static int engine_note_here(lua_State *lua) {
    script_note_always(lua, luaL_checkstring(lua, 1));
    return 0;
}

void open_notes(lua_State *lua) {
    push_table(lua, TABLE_ENGINE);
    lua_pushcfunction(lua, engine_note);
    lua_setfield(lua, -2, "note");
    lua_pushcfunction(lua, engine_note_here);
    lua_setfield(lua, -2, "note_here");
    lua_pop(lua, 1);
}
