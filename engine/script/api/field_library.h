/* A field's methods, and what scripts/scene/api/field.lua calls once it has checked a declaration. */
#pragma once
#include "script/state.h"

void open_fields(lua_State *lua);
Field *to_field(lua_State *lua, int index);
void push_field(lua_State *lua, size_t index);

/* The field before the colon, and its cell at the position that comes next. */
Field *check_field(lua_State *lua, const char *method);
uint32_t check_cell(lua_State *lua, const Field *field);
