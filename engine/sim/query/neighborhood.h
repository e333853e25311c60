/* The cell at a position, the cells round it, and the agents in it. Cells are those of cells.h.
 * Every position in the world has one: the far wall, and a strip too narrow to be a cell, belong to the last. */
#pragma once
#include "sim/world.h"

static inline double cells_along(const Space *space, int axis) { return MAX(floor(space->size.axis[axis]), 1); }

/* The centre of the cell at a finite position, or of the nearest if that is beyond a wall. */
Vec cell_center(const World *world, Vec pos);

typedef enum { NEIGHBORHOOD_SQUARE, NEIGHBORHOOD_DIAMOND, NEIGHBORHOOD_SHAPES } NeighborhoodShape;
extern const char *const NEIGHBORHOOD_NAMES[NEIGHBORHOOD_SHAPES];

/* The offsets from `low` to `high` reach each cell once, by its shortest way. */
typedef struct {
    Vec center, low, high;
    double most_steps; /* along all axes together */
} Neighborhood;

Neighborhood neighborhood_of(const World *world, Vec pos, double radius, NeighborhoodShape shape);

/* What the offset is before the first cell. */
static inline Vec neighborhood_start(const Neighborhood *around) { return vec_sub(around->low, vec(1, 0, 0)); }

/* Moves the offset on to the next cell, row by row, and gives that cell's centre. False if there is none. */
bool neighborhood_next(const Space *space, const Neighborhood *around, Vec *offset, Vec *cell);

/* How far from its centre a position in a cell may be, in a world of whole cells. */
static inline double cell_reach(const Space *space) { return space->dims == 3 ? 0.875 : 0.71875; }

/* Leaves in found->rows the agents that are present in the cell at a finite position, in order of id: none beyond a
 * wall. For a rule, the species must be ready to search. */
Status cell_agents(const World *world, Species *species, Vec pos, bool in_rule, Candidates *found);
