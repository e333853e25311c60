/* What searches for the nearest agents turn to when cells serve badly: the agents are far away, or packed tight.
 *
 * A species' tree is built once such searches have wasted about as much as building costs. It gives what the cells
 * would have, so it has no effect on the run. In a rule, one worker builds it while the others go on with the cells. */
#pragma once
#include "sim/query/kd_tree.h"

#include <stdatomic.h>

struct Search;
struct Species;
struct World;

typedef enum { TREE_ABSENT, TREE_BUILDING, TREE_READY } TreeState;

typedef struct {
    _Atomic TreeState state;
    atomic_size_t wasted; /* in rows looked at: without the tree, or since it was built on rows that moved or died */
    KdTree tree;
    Rows moved;           /* since it was built, new rows included; these are searched one by one */
    ARRAY(bool) is_moved; /* by row */
} NearestTree;

void nearest_tree_free(NearestTree *nearest);

/* Not while rules run. Call the first when a row is added or given a new position, and the second when all may be. */
void nearest_tree_update(NearestTree *nearest, uint32_t row);
void nearest_tree_forget(NearestTree *nearest);

static inline bool nearest_tree_is_ready(const NearestTree *nearest) { return nearest->state == TREE_READY; }

/* Books rows that a search looked at in vain, and builds the tree if that is due. */
Status nearest_tree_charge(const struct World *world, struct Species *species, double rows);

/* As search_few, for a tree that is ready. */
Status nearest_tree_search(const struct World *world, const struct Search *search, size_t most, Candidates *found);
