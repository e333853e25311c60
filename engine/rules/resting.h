/* Decides which blocks of cells a field's compiled rule must run for (sim/fields/rest.h).
 *
 * The program itself marks a block as restless where a cell draws a random number, changes a field, or reads one
 * further off than REST_REACH. So all that is left to see here is what else the program can read. */
#pragma once
#include "rules/ir/ir.h"
#include "rules/runtime/fetch.h"

enum { REST_REACH = 2 }; /* in cells */

/* What the last run read from outside the fields. All zeros is nothing. */
typedef struct {
    bool known; /* clear it when the program changes */
    ARRAY(uint64_t) inputs;
} Resting;

/* `continues`: the field's values come from this program's run in the last step, and its changes are marked since. */
Status resting_plan(Resting *resting, const Ir *ir, const Fetches *fetches, Field *field, bool continues);
