/* The machine's operations that work a lane at a time. Each comment gives the inputs, then the outputs. */
#pragma once
#include "rules/ir/program.h"

/* routines_agent.c */
Routine run_open_list;   /* empties list a */
Routine run_search;      /* x, y, z, radius, row to skip: adds species b to list a, or shares list `number` */
Routine run_search_few;  /* x, y, z, radius, row to skip, how many: adds the nearest of species b to list a */
Routine run_list_all;    /* fills list a with species b, in order of id */
Routine run_nearest;     /* x, y, z, radius, row to skip -> the row in species b or 0, and whether there is one */
Routine run_find_agent;  /* id, slot -> its row or 0, and its id if it is gone or else 0 */
Routine run_random_key;  /* id -> key */
Routine run_random;      /* key, draw -> a number in [0, 1) */
Routine run_check_color; /* a string */
Routine run_die;
Routine run_later;       /* begins a call of a values */
Routine run_later_value; /* a value: sets the a-th of that call */

/* routines_field.c: a field is its index, and a cell is held as a row is. */
Routine run_which_field;    /* object -> field, its lattice */
Routine run_find_cell;      /* x, y, z -> cell of lattice a */
Routine run_field_get;      /* field, cell -> number; a says that all lanes have one field */
Routine run_field_around;   /* field, cell -> number */
Routine run_field_gradient; /* field, cell -> x, y, z */
Routine run_field_add;      /* field, cell, amount */
Routine run_own_cell;       /* in a field's rule -> the centre's x, y, z, the cell as a number, and as a cell */
Routine run_store_cell;     /* its new value */

/* routines_table.c */
Routine run_look_up;      /* fetched table, key's kind, key -> a value */
Routine run_new_table;    /* -> table */
Routine run_table_get;    /* table, key's kind, key -> a value */
Routine run_table_set;    /* table, key's kind, key, a value */
Routine run_table_length; /* table -> length */
