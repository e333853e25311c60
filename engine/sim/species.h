/* The agents of one species, as columns of doubles with a row for each agent.
 *
 * Rows move whenever the index sorts them; only ids and slots (world.h) name an agent for long. A column in which every
 * agent has the same value has no memory. While rules run, their writes go to a second copy of the column, so that
 * others still read the world as it was, and a failed step can be dropped. */
#pragma once
#include "base/memory.h"
#include "base/os/pool.h"
#include "sim/index/index.h"
#include "sim/index/radius_stats.h"
#include "sim/motion/solver.h"
#include "sim/query/cell_lists.h"
#include "sim/query/footprints.h"
#include "sim/query/nearby.h"
#include "sim/query/nearest_tree.h"
#include "sim/query/rank_tree.h"
#include "sim/value.h"

#include <stdint.h>

/* Columns are whole blocks long, so kernels need no special case for the last rows. */
enum { BLOCK_ROWS = 64, VARIABLE_MAX_OBJECTS = 256 };

#define DEFAULT_BODY ((BodyOptions){.horizon = 2.5, .look_every = 2})

typedef struct {
    double *now;  /* NULL while every agent has `fill` */
    double *next; /* what rules wrote, for every row, if `written`; otherwise spare */
    double fill;
    bool written;
} Column;

typedef enum { TYPE_NUMBER, TYPE_VECTOR, TYPE_BOOLEAN, TYPE_STRING, TYPE_COLOR, TYPE_ANY } VariableType;

typedef struct {
    char *name;
    VariableType type;
    Value first;
    bool fresh_table; /* each agent starts with an empty table of its own */
    Column columns[PARTS];
    /* What it has ever held, for the rule compiler to specialise on. */
    Kinds kinds;
    ARRAY(double) objects; /* rising */
    bool objects_unknown;  /* there were too many to list */
} Variable;

/* Every species begins with these (properties.h). VAR_FACING is the heading to use while the velocity is zero. */
enum { VAR_ID, VAR_SLOT, VAR_FACING, VAR_POS, VAR_VEL, VAR_RADIUS, VAR_MASS, VAR_COLOR, VAR_FIRST_DECLARED };

/* A name for an agent that outlives sorting and death. */
typedef struct {
    int64_t id;
    uint32_t slot, species;
} Agent;

typedef struct Species {
    char *name;
    uint32_t index;
    double max_speed;
    BodyOptions body;
    int away_while; /* the variable that takes an agent out of searches, contacts and drawing; 0 if none does */
    ARRAY(Variable) variables;
    size_t rows, capacity; /* rows include the dead until world_bury */
    size_t living;
    ARRAY(Agent) by_id; /* in order of id; may still list some of the dead */
    RankTree ranks;
    bool rows_moved;  /* the world's slots do not know the rows yet */
    uint64_t *layout; /* its world's (runtime.h), or NULL outside one */
    Grid grid;
    Index lookup;             /* what rules search: the grid, or another index over its rows */
    double cell;              /* for the grid, from the radii that rules last asked for; 0 before they have */
    RadiusStats radius_stats; /* what they have asked for in this step */
    bool sorted;              /* the grid holds the rows as they are */
    _Atomic bool searched;    /* a hint that sorting early will pay; it never changes a result */
    /* Built when they are wanted, and then told of each change of place. */
    Nearby nearby;
    CellLists cells;
    NearestTree nearest;
    Footprints footprints;
} Species;

Status species_create(Species **species, const char *name, Value color);
void species_destroy(Species *species);

/* The first value fixes the type. Agents that already exist get it too. */
Status species_declare(Species *species, const char *name, Value first);

/* The variable that scenes know by this name, or -1. */
int species_find(const Species *species, const char *name);

/* The kinds that a variable of this type may hold. */
Kinds type_accepts(VariableType type);

static inline Column *species_column(const Species *species, int variable, int part) {
    return &species->variables.items[variable].columns[part];
}

static inline double column_get(const Column *column, size_t row) {
    return column->now ? column->now[row] : column->fill;
}

static inline double species_number(const Species *species, int variable, size_t row) {
    return column_get(species_column(species, variable, PART_X), row);
}

static inline Vec species_vec(const Species *species, int variable, size_t row) {
    const Column *x = species_column(species, variable, PART_X);
    return vec(column_get(x, row), column_get(x + 1, row), column_get(x + 2, row));
}

/* It is while that variable is a number above 0, or anything else but false and nil. */
static inline bool species_is_away(const Species *species, size_t row) {
    if (!species->away_while) return false;
    double kind = column_get(species_column(species, species->away_while, PART_KIND), row);
    if (kind == KIND_INTEGER || kind == KIND_FLOAT) return species_number(species, species->away_while, row) > 0;
    return kind > KIND_FALSE;
}

/* Valid until a row is added or the rows move. */
static inline Points species_points(const Species *species) {
    const Column *x = species_column(species, VAR_POS, PART_X);
    return (Points){{x[0].now, x[1].now, x[2].now}, species_column(species, VAR_ID, PART_X)->now, species->rows};
}

static inline Agent species_agent(const Species *species, size_t row) {
    return (Agent){(int64_t)species_number(species, VAR_ID, row), (uint32_t)species_number(species, VAR_SLOT, row),
                   species->index};
}

/* Which copy an access means: the world's, or the one that the agent's own rule is writing. */
typedef enum { COPY_NOW, COPY_NEXT } Copy;

Value species_get(const Species *species, int variable, size_t row, Copy copy);
Status species_set(Species *species, int variable, size_t row, Copy copy, Value value);

/* The direction of the velocity, or the last one that there was. */
Vec species_heading(const Species *species, size_t row, Copy copy);
Status species_set_velocity(Species *species, size_t row, Copy copy, Vec velocity);

/* Gives a column memory, ahead of writes that bypass species_set. */
Status species_open_column(Species *species, Column *column);

/* Records that a variable may hold these kinds, or this object; NaN stands for any object. */
void species_note_kinds(Species *species, int variable, Kinds kinds);
Status species_note_object(Species *species, int variable, double object);

/* Tells what follows the places that a row has been given this one, other than through species_set. */
void species_note_move(Species *species, uint32_t row, Vec pos);

/* Call when rows, positions or radii change other than through species_set. */
void species_forget_places(Species *species);

/* Makes the rules' writes the present, or forgets them. */
void species_end_writes(Species *species, bool keep);

/* The new row holds every variable's first value. */
Status species_add_row(Species *species);

/* Moves the last row into its place. */
void species_remove_row(Species *species, size_t row);

/* Row i becomes what row order[i] was. */
Status species_reorder(Species *species, const uint32_t *order, Pool *pool);
