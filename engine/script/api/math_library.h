/* `math`, with the engine's own functions wherever Lua's would differ between computers or between runs. */
#pragma once
#include "rules/builtins/builtin.h"

extern const Builtin MATH_LIBRARY[];
