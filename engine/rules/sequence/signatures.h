/* Sorts `later` calls by their functions and the types of their arguments, so that one program can run them all. */
#pragma once
#include "rules/sequence/plan.h"

/* The number of the signature that the call fits, or -1. */
int signature_find(const Plan *plan, const World *world, const Later *later);

/* Widens the plan for all of these calls. If they are too various for that, it is left with no signatures. */
Status signatures_learn(Plan *plan, const World *world, const Later *laters, size_t count);
