/* Reading, checking and writing an agent's properties and variables. rules/builtins/lower_agent.c repeats each rule. */
#pragma once
#include "script/state.h"
#include "sim/properties.h"

/* Gives the built-in scripts engine.properties and engine.check_property. */
void open_properties(lua_State *lua);

int new_members(lua_State *lua, const Species *species); /* returns a reference */
int find_member(lua_State *lua, size_t species, int key);
_Noreturn void no_such_member(lua_State *lua, size_t species, int key, bool methods_too);
Value member_get(const Species *species, size_t row, Copy copy, int member);
Value check_color(lua_State *lua, int index);
Value check_member(lua_State *lua, const Species *species, int member, int index);
void member_set(lua_State *lua, Species *species, size_t row, Copy copy, int member, Value value);

typedef struct {
    bool given;
    int place; /* on the stack, while it is read */
    Value value;
} Given;

/* Checks a newborn's values, in the table or the nil at index `table`, before the agent exists. The result is indexed
 * by member, and lives on the stack. Of several faults the same one is raised in every run. */
Given *read_given(lua_State *lua, const Species *species, int table);
