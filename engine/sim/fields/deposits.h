/* What rules add to fields. A cell's deposits are summed so that their order cannot matter, and that sum is added to
 * the cell. The method is the pre-rounding of Demmel and Nguyen, "Fast Reproducible Floating-Point Summation" (2013).
 */
#pragma once
#include "sim/world.h"

/* Empties the outboxes' deposits into the fields. Uses each field's `spare`. */
Status deposits_deliver(World *world);

/* After each rule: keeps or forgets the deposits that were made since the last call. */
void deposits_end_rule(World *world, bool keep);
