/* Lets a field's rule skip the blocks of cells that rest. A block rests if the rule left it as it was when it last
 * ran, with no other effect, and nothing that it read has changed since: running it again would change nothing. */
#pragma once
#include "sim/fields/field.h"

/* Call before each run of the field's own rule. Only the blocks that were restless in the last run are awake. */
void rest_begin(Field *field);

static inline void rest_wake_all(Field *field) { field->rests = false; }

/* Wakes the blocks within `reach` cells of a change in a field that the rule reads. */
void rest_wake_near_changes(Field *field, const Field *source, uint32_t reach);

static inline bool rest_skips(const Field *field, size_t cell) {
    return field->rests && !(field->blocks[cell / FIELD_BLOCK] & BLOCK_AWAKE);
}

/* Call when all fields' rules have run, before their commits. */
void rest_forget_changes(Field *field);

/* Makes what a rule left in `spare` the values of the blocks that were awake. */
void rest_commit(Field *field);
