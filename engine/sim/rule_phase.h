/* The bounds of the phase in which rules run together. Nothing that they do shows until it ends, and then all or none.
 */
#pragma once
#include "sim/world.h"

/* Sorts the species that were searched in the last step. Others are sorted when first searched. */
Status rule_phase_begin(World *world);

/* For a phase that code in sequence begins. It has random numbers of its own. */
Status rule_phase_begin_applied(World *world);

/* Call after each species' rule, to keep or to forget what it did. */
void rule_phase_end_species(World *world, Species *species, bool keep);

/* Keeps or forgets what all rules did. */
void rule_phase_end(World *world, bool keep);

/* Carries out the deaths that rules asked for, and adds to world->runtime.laters their births, in order of
 * the parents' ids, and then their calls, shuffled. */
Status rule_phase_deliver(World *world);

static inline const Value *later_values(const World *world, const Later *later) {
    return world->runtime.later_values.items + later->first;
}
