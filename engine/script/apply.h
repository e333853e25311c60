/* Species:apply and field:apply: one phase of a together rule, begun and committed by code in sequence. */
#pragma once
#include "script/state.h"

void open_apply(lua_State *lua);

/* Resets the rules of the functions that have been applied, as rule_reset does. */
void reset_applied(Scene *scene);

/* Drops them, and leaves the Lua state alone. */
void forget_applied(Scene *scene);
