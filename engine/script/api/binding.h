/* Makes Lua functions from descriptors (rules/builtins/builtin.h), and remembers which came from which. */
#pragma once
#include "rules/builtins/builtin.h"
#include "script/state.h"

/* Puts the functions, up to a NULL name, into the table on top. Messages and snapshots call them "owner.name". */
void define_builtins(lua_State *lua, const char *owner, const Builtin *builtins);

/* Makes the value on top known by this name, and by this descriptor unless that is NULL. */
void name_builtin(lua_State *lua, const char *owner, const char *name, const Builtin *builtin);

/* NULL if the value has no descriptor. */
const Builtin *to_builtin(lua_State *lua, int index);

/* (function) -> the most arguments that it takes, or nil if it has no descriptor or takes any number */
int engine_most_arguments(lua_State *lua);
