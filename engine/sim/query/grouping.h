/* The clusters of a species' living agents, for scenes. It works on copies, so it has no effect on the run. */
#pragma once
#include "sim/query/clusters.h"

struct World;
struct Species;

typedef struct {
    Rows rows;    /* of the living, in order of id */
    Rows numbers; /* of their clusters: from 1, in order of each cluster's lowest id; 0 for none */
    Rows sizes;   /* of cluster 1 onwards */
    Rows number_of_label;
    ARRAY(double) copies;
    Grid grid;
    Clusters clusters;
} Grouping;

/* Leaves the result in world->runtime.grouping. */
Status grouping_find(struct World *world, struct Species *species, double radius, size_t least);
void grouping_free(Grouping *grouping);
