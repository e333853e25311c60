/* Moves held variables (plan.h) between Lua and the code's own copies. */
#pragma once
#include "rules/sequence/plan.h"

/* Reads it from Lua. Returns whether the code was compiled for what it found. */
bool held_load(Held *held, const Host *host);

/* Gives Lua the value, if that has changed. A table must have its number by now. */
void held_commit(Held *held, const Host *host);
