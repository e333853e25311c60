/* Lays out a function's code, with all that seldom runs after the rest. */
#pragma once
#include "rules/native/target.h"

Status generate_function(Emitter *e, const LirCode *code);
