/* `vec`: immutable vectors. The table that makes them also holds their methods. */
#pragma once
#include "script/state.h"

void open_vec(lua_State *lua);
void push_vec(lua_State *lua, Vec v);
const Vec *unbox_vec(const void *block, size_t size); /* from a userdata's memory, or NULL */
const Vec *to_vec(lua_State *lua, int index);         /* NULL if it is not one */
Vec check_vec(lua_State *lua, int index, const char *what);
Vec check_own_vec(lua_State *lua, const char *method); /* the one before the colon */
