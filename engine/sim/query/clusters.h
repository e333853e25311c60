/* DBSCAN (Ester, Kriegel, Sander and Xu, 1996). A core point has at least `least` points within the radius, itself
 * included. Core points within the radius of each other share a cluster. Any other point joins the cluster of the
 * nearest core point within the radius, or is noise. Equal distances go by id, so no order of work shows. */
#pragma once
#include "base/os/cancel.h"
#include "sim/query/kd_tree.h"

#include <stdatomic.h>

#define NO_CLUSTER UINT32_MAX

typedef struct {
    size_t count;
    Rows labels; /* each row's cluster, numbered from 0 in order of their first core rows, or NO_CLUSTER */
    ARRAY(_Atomic uint32_t) parents;
    ARRAY(bool) cores;
    ARRAY(Candidates) scratch; /* one for each worker */
    KdTree tree;               /* for points that are packed tight */
    ARRAY(bool) joined;        /* by node: all its rows are known to share a cluster */
} Clusters;

/* `points` are the grid's, in its order, and their arrays can be read up to the next multiple of PROBE_LANES.
 * It fails if the cancel flag is set, unless that is NULL. */
Status clusters_find(Clusters *clusters, const Grid *grid, const Points *points, double radius, size_t least,
                     Pool *pool, CancelFlag *cancel);
void clusters_free(Clusters *clusters);
