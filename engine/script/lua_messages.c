#include "script/lua_messages.h"
#include "script/errors.h"

#include <stdlib.h>
#include <string.h>

static const char LATEST_RAISED = 0; /* its address is a key in the registry */

static void add_list(lua_State *lua, int list, Message *message) {
    luaL_checkstack(lua, 2, NULL);
    lua_rawgeti(lua, list, 1);
    message_begin(message, lua_tostring(lua, -1));
    for (lua_Integer i = 2; lua_rawgeti(lua, list, i) != LUA_TNIL; i++, lua_pop(lua, 1)) {
        if (lua_istable(lua, -1)) add_list(lua, lua_gettop(lua), message);
        if (lua_type(lua, -1) == LUA_TNUMBER) message_add(message, as_number(lua_tonumber(lua, -1)));
        if (lua_type(lua, -1) == LUA_TSTRING) message_add(message, as_text(lua_tostring(lua, -1)));
    }
    message_end(message);
    lua_pop(lua, 2);
}

void read_message(lua_State *lua, int index, Message *message) {
    message->size = 0;
    if (lua_istable(lua, index))
        add_list(lua, lua_absindex(lua, index), message);
    else
        message_set(message, MESSAGE("plain", luaL_checkstring(lua, index)));
}

void push_phrase(lua_State *lua, MessageArgument phrase) {
    if (phrase.kind != AS_PHRASE) {
        lua_pushnil(lua);
        return;
    }
    lua_createtable(lua, 2, 0);
    lua_pushstring(lua, phrase.code);
    lua_rawseti(lua, -2, 1);
    lua_pushstring(lua, phrase.text);
    lua_rawseti(lua, -2, 2);
}

void remember_raised(lua_State *lua) {
    lua_pushvalue(lua, -1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &LATEST_RAISED);
}

bool was_raised(lua_State *lua, int index) {
    bool same = lua_rawgetp(lua, LUA_REGISTRYINDEX, &LATEST_RAISED) != LUA_TNIL && lua_rawequal(lua, index, -1);
    lua_pop(lua, 1);
    return same;
}

static void take_words(lua_State *lua, const char *words, const char *file, int line) {
    Raised *raised = &scene_of(lua)->raised;
    lua_pushnil(lua);
    remember_raised(lua);
    lua_pop(lua, 1);
    *raised = (Raised){.origin = RAISED_BY_LUA};
    message_set(&raised->diagnostic.message, MESSAGE("plain", words));
    diagnostic_place(&raised->diagnostic, file, line);
}

/* What follows a leading ":line: ", or NULL. */
static const char *after_line(const char *words, int *line) {
    size_t digits = words[0] == ':' ? strspn(words + 1, "0123456789") : 0;
    if (!digits || digits > 9 || strncmp(words + 1 + digits, ": ", 2) != 0) return NULL;
    *line = (int)strtol(words + 1, NULL, 10);
    return words + digits + 3;
}

static const char *after_place(const char *words, const char *chunk, int *line) {
    return strncmp(words, chunk, strlen(chunk)) == 0 ? after_line(words + strlen(chunk), line) : NULL;
}

/* Lua cuts a long name to its end. */
static const char *after_file(const char *words, const char *file, int *line) {
    size_t length = strlen(file), kept = LUA_IDSIZE - 4;
    bool is_cut = length > kept && strncmp(words, "...", 3) == 0;
    const char *rest = after_place(words, file, line);
    return !rest && is_cut ? after_place(words + 3, file + length - kept, line) : rest;
}

static bool take_if_placed(lua_State *lua, const char *words) {
    push_table(lua, TABLE_SOURCES);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        int line;
        const char *chunk = lua_tostring(lua, -2), *rest = chunk[0] == '@' ? after_file(words, chunk + 1, &line) : NULL;
        if (!rest) continue;
        take_words(lua, rest, chunk + 1, line);
        return true;
    }
    return false;
}

/* Lines of the built-in scripts, and of text given to `load`, are not the user's business. */
static const char *after_inner_places(lua_State *lua, const char *words) {
    lua_Debug frame;
    for (int level = 0, line; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "S", &frame);
        const char *rest = after_place(words, frame.short_src, &line);
        if (rest) words = rest;
        if (frame.source[0] == '@') break;
    }
    return words;
}

void recognise_error(lua_State *lua, int index) {
    int top = lua_gettop(lua);
    index = lua_absindex(lua, index);
    if (was_raised(lua, index)) return;
    if (lua_isstring(lua, index) || luaL_getmetafield(lua, index, "__tostring") != LUA_TNIL) {
        const char *words = luaL_tolstring(lua, index, NULL);
        if (!take_if_placed(lua, words)) take_words(lua, after_inner_places(lua, words), "", 0);
    } else {
        take_words(lua, "", "", 0);
        scene_of(lua)->raised.origin = RAISED_BY_ENGINE;
        message_set(&scene_of(lua)->raised.diagnostic.message, MESSAGE("api/not-a-message", described(lua, index)));
    }
    lua_settop(lua, top);
}

/* Lua gives no place at all for nesting that is too deep. */
void recognise_syntax_error(lua_State *lua, int index, const char *file) {
    int line = 0;
    const char *words = lua_tostring(lua, index), *rest = after_file(words, file, &line);
    take_words(lua, rest ? rest : words, file, line);
    scene_of(lua)->raised.origin = RAISED_BY_PARSER;
}
