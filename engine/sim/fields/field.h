/* Fields: grids of numbers that agents read and add to, and that spread and fade. The world owns their memory. */
#pragma once
#include "base/color.h"
#include "sim/fields/lattice.h"

typedef struct World World;

/* In all of a world's fields together, at 16 bytes each. */
#define MAX_FIELD_CELLS 1e9 /* whatever the limit is set to: cells are numbered in 32 bits */

/* Any number of smaller amounts can be added up without overflow. */
#define FIELD_LIMIT 1e200

enum { MAX_FIELD_COLORS = 64 };

typedef struct {
    double value; /* a whole number */
    Color color;
} StateColor;

/* So many cells in a row make a block, which has these flags (rest.h). */
enum { FIELD_BLOCK = 64 };
enum {
    BLOCK_CHANGED = 1,  /* since the fields' rules last ran */
    BLOCK_RESTLESS = 2, /* the field's rule must run for it next time too */
    BLOCK_AWAKE = 4,    /* it must this time */
};

enum { FIELD_COUNTS_KEPT = 16 };

typedef struct {
    char *name;
    uint32_t index;
    Lattice *lattice;
    double cell;    /* as asked for; the lattice's cells may be a little smaller */
    double diffuse; /* square units a second */
    double decay;   /* a second, continuously */
    Color color;    /* 0 if it is not drawn */
    double full;    /* the value that is drawn in full colour; 0 for the greatest that there is */
    bool smooth;
    StateColor colors[MAX_FIELD_COLORS]; /* by rising value; if there are any, they replace `color` */
    size_t color_count;
    double *values;         /* one for each cell, and the outside's */
    double *spare;          /* as large; means nothing between phases */
    double sum;             /* NaN when it must be added up again */
    double least, greatest; /* likewise, if `least` is */
    uint8_t *blocks;
    bool all_changed; /* whatever their flags say */
    bool rests;       /* its rule is running, and skips the blocks that are not awake */
    struct {
        double value, cells;
    } counts[FIELD_COUNTS_KEPT];
    size_t counted; /* values, since it last changed */
} Field;

typedef struct {
    ARRAY(Field *) list;
    ARRAY(Lattice *) lattices;
} Fields;

Status world_add_field(World *world, const char *name, double cell, Field **field);
void fields_free(Fields *fields);

/* Brings every lattice up to date with the obstacles. */
void fields_refresh(Fields *fields);

/* The rules' writes and deposits, then diffusion and decay. */
Status fields_advance(World *world);

static inline void field_forget_sums(Field *field) {
    field->sum = field->least = NAN;
    field->counted = 0;
}

/* Call one of these after writing to `values`. */
static inline void field_changed(Field *field) {
    field_forget_sums(field);
    field->all_changed = true;
}

static inline void field_cell_changed(Field *field, uint32_t cell) {
    field_forget_sums(field);
    field->blocks[cell / FIELD_BLOCK] |= BLOCK_CHANGED;
}

/* Makes `spare` the values. */
void field_swap(Field *field);

void field_set(Field *field, uint32_t cell, double value);
double field_sum(Field *field);
double field_extreme(Field *field, bool greatest);

/* The slope from the cells on either side, or from one side where the other is closed. */
Vec field_gradient(const Field *field, uint32_t cell);

/* The sum of the 8 cells round it, or 26 in 3D, less those that are walled off. */
double field_around(const Field *field, uint32_t cell);

/* The same for the 4 that share a side with it, or 6. */
double field_beside(const Field *field, uint32_t cell);

/* How many cells hold the value. The second remembers its latest answers until the field changes. */
double field_count(const Field *field, double value);
double field_count_cached(Field *field, double value);
