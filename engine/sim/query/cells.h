/* The world as a board: cells are the squares, or cubes, between whole numbers, and are named by their centres. */
#pragma once
#include "sim/world.h"

/* Picks, with equal chances, a cell that holds no agent and no obstacle, and whose centre is within the radius of
 * `near`. Sets *found to whether there is one. `scratch` is only working memory. For code that runs in sequence. */
Status cells_pick_free(World *world, Vec near, double radius, Random *random, Candidates *scratch, Vec *cell,
                       bool *found);
