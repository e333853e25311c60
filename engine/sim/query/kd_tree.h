/* A k-d tree in doubles, for the questions that cells answer slowly: about points that are far away or packed tight.
 * Its bounds on distances hold after rounding too, so a search that prunes by them equals one by brute force. */
#pragma once
#include "sim/query/ranking.h"

typedef struct {
    Bounds box;
    double least_id;     /* of the rows that are not known to be gone; infinite if all are */
    uint32_t begin, end; /* its run of the tree's rows */
    uint32_t right;      /* its second child, or 0 for a leaf; the first is the next node */
} KdNode;

typedef struct {
    Rows rows;
    ARRAY(KdNode) nodes; /* the root first; none if there are no rows */
} KdTree;

/* Over the rows that the caller has put into tree->rows, which it reorders. */
Status kd_tree_build(KdTree *tree, const Space *space, const Points *points);
void kd_tree_free(KdTree *tree);

/* The least and the greatest square of a distance from a position in the world to a point in the box. */
double bounds_least_square(const Space *space, const Bounds *box, Vec from);
double bounds_greatest_square(const Space *space, const Bounds *box, Vec from);

typedef enum { KD_OFFER, KD_SKIP, KD_GONE } KdVerdict;
typedef KdVerdict KdFilter(void *context, uint32_t row);

/* Offers every row that the ranking might keep, if `admits` is NULL or agrees. A row that is gone must stay so, and
 * later searches pass by the nodes that have no others. While none is gone, many threads may search at once. */
void kd_tree_rank(const KdTree *tree, Ranking *ranking, KdFilter *admits, void *context);
