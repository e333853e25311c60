/* A field's methods, and what scripts/scene/api/field.lua calls once it has checked a declaration. */
#pragma once
#include "script/state.h"

void open_fields(lua_State *lua);
Field *to_field(lua_State *lua, int index);
void push_field(lua_State *lua, size_t index);
