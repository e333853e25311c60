/* A stable counting sort that the pool shares. It shares best when the keys are nearly in order, as from one step to
 * the next they are. The result does not depend on the number of workers. */
#pragma once
#include "base/os/pool.h"

#include <stdint.h>

typedef struct {
    const uint32_t *keys; /* of each item, below `buckets` */
    size_t count, buckets;
    uint32_t *starts; /* gets where each bucket begins, and then where the last ends */
    uint32_t *order;  /* gets the items' numbers, by key */
} BucketSort;

void bucket_sort(const BucketSort *sort, Pool *pool);
