/* native.subprocess: another copy of the program, at work beside the window. */
#include "ui/bindings.h"

enum { MAX_WORDS = 256 };

static const UiSubprocess *subprocess_of(lua_State *L) { return &ui_of(L)->options.subprocess; }

static int subprocess_possible(lua_State *L) {
    lua_pushboolean(L, subprocess_of(L)->start != NULL);
    return 1;
}

static int subprocess_start(lua_State *L) {
    const char *words[MAX_WORDS + 1] = {0};
    int count = lua_gettop(L);
    for (int i = 0; i < count && count <= MAX_WORDS; i++) words[i] = luaL_checkstring(L, i + 1);
    Status status = count <= MAX_WORDS ? subprocess_of(L)->start(subprocess_of(L)->context, words)
                                       : FAIL(STATUS_USAGE, "there are too many parameters.");
    lua_pushboolean(L, status == STATUS_OK);
    lua_pushstring(L, status_message());
    return 2;
}

static int subprocess_listen(lua_State *L) {
    char said[MESSAGE_SIZE];
    bool running = subprocess_of(L)->listen(subprocess_of(L)->context, said, sizeof said);
    lua_pushboolean(L, running);
    lua_pushstring(L, said);
    return 2;
}

static int subprocess_stop(lua_State *L) {
    subprocess_of(L)->stop(subprocess_of(L)->context);
    return 0;
}

const luaL_Reg SUBPROCESS_BINDINGS[] = {
    {"possible", subprocess_possible},
    {"start", subprocess_start},
    {"listen", subprocess_listen},
    {"stop", subprocess_stop},
    {NULL, NULL},
};
