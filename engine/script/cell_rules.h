/* Fields' own rules. Each gives every cell a new value, and all of them read the fields as they were before any ran. */
#pragma once
#include "script/state.h"

Status run_cell_rules(Scene *scene);

/* Calls the function at index `step`, above which lies the field's table. Returns false if it gave no new value. */
bool call_cell_rule(lua_State *lua, int step, const Field *field, uint32_t cell, double *value);

/* Runs the function on top as a together rule, and leaves the new values in the field's `spare`. */
void interpret_cells(Scene *scene, Field *field);
