/* The built-in functions that compile in a way of their own. Their descriptors name these. */
#pragma once
#include "rules/builtins/builtin.h"

/* lower_basic.c */
Lowering lower_assert, lower_error, lower_getmetatable, lower_ipairs, lower_select, lower_type;
Lowering lower_insert, lower_remove, lower_unpack;

/* lower_math.c */
Lowering lower_abs, lower_ceil, lower_floor, lower_fmod, lower_modf, lower_max, lower_min, lower_sqrt;
Lowering lower_sin, lower_cos, lower_tan, lower_deg, lower_rad, lower_exp, lower_log;
Lowering lower_number_type, lower_tointeger, lower_random;

/* lower_vec.c */
Lowering lower_vec, lower_polar, lower_angle, lower_cross, lower_dot, lower_length, lower_limit, lower_rotate;
Lowering lower_unit, lower_with_length, lower_world_offset;

/* lower_agent.c */
Lowering lower_die, lower_later, lower_turn;

/* lower_hatch.c */
Lowering lower_hatch;

/* lower_search.c */
Lowering lower_all, lower_at, lower_near, lower_nearest, lower_neighbors;

/* lower_lattice.c */
Lowering lower_cells_around, lower_field_count;

/* sequence/, for code in sequence only */
Lowering lower_field_fill, lower_free_cell, lower_shuffled, lower_spawn, lower_stop;

/* lower_field.c, which finds many cells at once */
Lowering lower_field_add, lower_field_around, lower_field_get, lower_field_gradient, lower_field_set;
