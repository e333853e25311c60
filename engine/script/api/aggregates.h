/* Species:count, sum, mean, min, max, best, center and values. Those of a variable over everybody are worked out here,
 * once in a rule phase. Those with a function are in scripts/scene/api/choosing.lua. */
#pragma once
#include "rules/builtins/builtin.h"

extern const Builtin AGGREGATES[];
