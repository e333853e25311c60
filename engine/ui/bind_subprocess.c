/* native.errand: another copy of the program, at work beside the window. */
#include "ui/bindings.h"

enum { MOST_WORDS = 256 };

static const UiErrand *errand_of(lua_State *L) { return &ui_of(L)->options.errand; }

static int errand_possible(lua_State *L) {
    lua_pushboolean(L, errand_of(L)->start != NULL);
    return 1;
}

static int errand_start(lua_State *L) {
    const char *words[MOST_WORDS + 1] = {0};
    int count = lua_gettop(L);
    for (int i = 0; i < count && count <= MOST_WORDS; i++) words[i] = luaL_checkstring(L, i + 1);
    Status status = count <= MOST_WORDS ? errand_of(L)->start(errand_of(L)->context, words)
                                        : FAIL(STATUS_USAGE, "there are too many parameters.");
    lua_pushboolean(L, status == STATUS_OK);
    lua_pushstring(L, status_message());
    return 2;
}

static int errand_listen(lua_State *L) {
    char said[MESSAGE_SIZE];
    bool running = errand_of(L)->listen(errand_of(L)->context, said, sizeof said);
    lua_pushboolean(L, running);
    lua_pushstring(L, said);
    return 2;
}

static int errand_stop(lua_State *L) {
    errand_of(L)->stop(errand_of(L)->context);
    return 0;
}

const luaL_Reg ERRAND_BINDINGS[] = {
    {"possible", errand_possible},
    {"start", errand_start},
    {"listen", errand_listen},
    {"stop", errand_stop},
    {NULL, NULL},
};
