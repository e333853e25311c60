/* Fields' own rules. Each gives every cell a new value, and all of them read the fields as they were before any ran. */
#pragma once
#include "script/state.h"

Status run_cell_rules(Scene *scene);
