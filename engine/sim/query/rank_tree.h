/* Finds a species' n-th living agent, in order of id. A random pick goes through this, so that it depends only on who
 * lives, and not on the order of rows or on how many of the dead `by_id` still lists.
 *
 * While it lists none, that is one look-up. Otherwise a Fenwick tree counts the dead: it is built when it is first
 * wanted after a burial, and catches up with later deaths from the world's list of them. */
#pragma once
#include "base/memory.h"

#include <stdint.h>

struct World;
struct Species;

typedef struct {
    bool ready;
    bool wanted;          /* a compiled rule picks from the species, so each rule phase prepares it */
    size_t deaths_seen;   /* of the world's */
    ARRAY(uint32_t) dead; /* the tree, from index 1 to a power of two */
} RankTree;

Status rank_tree_prepare(const struct World *world, struct Species *species);

/* The place in `by_id` of the living agent that has `rank` living ones before it. Prepare first. */
size_t rank_tree_find(const struct Species *species, size_t rank);
