/* The words for choosing agents and summing them up. Each checks its arguments as its binding does, and then inlines
 * the same function of scripts/scene/api/choosing.lua that the binding calls. */
#pragma once
#include "rules/builtins/builtin.h"

Lowering lower_best, lower_count, lower_greatest, lower_least, lower_mean, lower_sum, lower_values;
Lowering lower_random_agent, lower_random_neighbor, lower_sample, lower_sort_numbers;
