/* The routines that lowerings share. Each comment gives the inputs, then the outputs. */
#pragma once
#include "rules/ir/op.h"

/* agent.c */
extern const Routine ROUTINE_OPEN_LIST; /* empties list a */
extern const Routine
    ROUTINE_SEARCH; /* x, y, z, radius, row to skip: adds species b to list a, or shares list `number` */
extern const Routine ROUTINE_SEARCH_GROUP; /* the same, but it opens the list, and all lanes share lane 0's rows */
extern const Routine
    ROUTINE_SEARCH_FEW; /* x, y, z, radius, row to skip, how many: adds the nearest of species b to list a */
extern const Routine ROUTINE_SEARCH_CELL; /* x, y, z: adds those of species b in that cell to list a */
extern const Routine ROUTINE_LIST_ALL;    /* fills list a with species b, in order of id */
extern const Routine
    ROUTINE_NEAREST; /* x, y, z, radius, row to skip -> the row in species b or 0, and whether there is one */
extern const Routine ROUTINE_FIND_AGENT;  /* id, slot -> its row or 0, and its id if it is gone or else 0 */
extern const Routine ROUTINE_RANDOM_KEY;  /* id -> key */
extern const Routine ROUTINE_RANDOM;      /* key, draw -> a number in [0, 1) */
extern const Routine ROUTINE_CHECK_COLOR; /* a string */
extern const Routine ROUTINE_DIE;
extern const Routine ROUTINE_LATER;       /* begins a call of a values */
extern const Routine ROUTINE_HATCH;       /* begins a birth with the variables as they were, and room for a pairs */
extern const Routine ROUTINE_LATER_VALUE; /* a value: sets the a-th of that call or birth */

/* field.c: a field is its index, and a cell is held as a row is. */
extern const Routine ROUTINE_WHICH_FIELD;    /* object -> field, its lattice */
extern const Routine ROUTINE_FIND_CELL;      /* x, y, z -> cell of lattice a */
extern const Routine ROUTINE_FIELD_GET;      /* field, cell -> number; if a, all lanes have one field and a safe cell */
extern const Routine ROUTINE_FIELD_AROUND;   /* field, cell -> number */
extern const Routine ROUTINE_FIELD_BESIDE;   /* field, cell -> number */
extern const Routine ROUTINE_FIELD_GRADIENT; /* field, cell -> x, y, z */
extern const Routine ROUTINE_FIELD_ADD;      /* field, cell, amount */
extern const Routine ROUTINE_FIELD_SET;      /* field, cell, value */
extern const Routine ROUTINE_RESTLESS;       /* in a field's rule: these cells must not rest in the next step */
extern const Routine
    ROUTINE_OWN_CELL; /* in a field's rule -> the centre's x, y, z, the cell as a number, and as a cell */
extern const Routine ROUTINE_STORE_CELL; /* its new value */

/* lua_table.c: a table is the x of one of Lua's own (tables/transaction.h). */
extern const Routine ROUTINE_NEW_LUA_TABLE; /* -> table, with room for a items and b others */
extern const Routine ROUTINE_LUA_GET;       /* table, key's kind, key -> a value of the kinds b; a is its observation */
extern const Routine ROUTINE_LUA_SET;       /* table, a key, a value */
extern const Routine ROUTINE_LUA_LENGTH;    /* table -> length */
extern const Routine ROUTINE_LUA_SHIFT;     /* table, first, last */
extern const Routine ROUTINE_IDENTITY;      /* object -> its identity; if a, it must have no __eq */
extern const Routine ROUTINE_CHECK_OBJECT;  /* object, which must be one of observation a */

/* table.c */
extern const Routine ROUTINE_LOOK_UP;      /* fetched table, key's kind, key -> a value */
extern const Routine ROUTINE_NEW_TABLE;    /* -> table */
extern const Routine ROUTINE_TABLE_GET;    /* table, key's kind, key -> a value */
extern const Routine ROUTINE_TABLE_SET;    /* table, key's kind, key, a value */
extern const Routine ROUTINE_TABLE_LENGTH; /* table -> length */
