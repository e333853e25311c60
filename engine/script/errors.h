/* Every way into Lua, and the wording of what comes out. */
#pragma once
#include "base/suggest.h"
#include "script/state.h"

/* Runs `body` in a mode, so that a Lua error becomes a Status whose message starts at the user's line. */
Status script_protect(Scene *scene, Mode mode, void (*body)(Scene *scene, void *context), void *context);

/* These raise a sentence of the catalogue, by its code and arguments; a one-off; and status_diagnostic(). */
#define SCRIPT_FAIL(lua, ...) (status_set_coded(MESSAGE(__VA_ARGS__)), script_raise(lua))
_Noreturn void script_error(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);
_Noreturn void script_raise(lua_State *lua);

/* For a fault in what the function at `index` returned: these name the line where it is defined. */
_Noreturn void script_error_in(lua_State *lua, int index, const char *format, ...) PRINTF_LIKE(3, 4);
_Noreturn void script_raise_in(lua_State *lua, int index);

/* Makes status_diagnostic() the error that is being raised, and pushes the string that stands for it. */
void push_raised(lua_State *lua);

/* Raises unless all is well. Want of memory and limits halt the scene (guard.h). */
void script_check(lua_State *lua, Status status);

/* The message handler: makes an error a string that starts at the user's line. */
int place_error(lua_State *lua);

/* "a vector", "nil", "the string 'x'": for messages. It may push a string. */
const char *describe(lua_State *lua, int index);
MessageArgument described(lua_State *lua, int index); /* the same as an argument; it pushes nothing */
const char *article_for(const char *noun);
double check_number(lua_State *lua, int index, const char *what);
double check_optional_number(lua_State *lua, int index, const char *what, double otherwise);
void offer_keys(lua_State *lua, int table, Suggestion *suggestion);

/* Raises unless the scene may change anything now. `action` is such as "spawn". */
void require_sequence(lua_State *lua, const char *action);
