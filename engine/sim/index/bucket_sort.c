/* Each worker takes a share of the buckets, and reads only the chunks of items that reach into it. */
#include "sim/index/bucket_sort.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

enum { MAX_CHUNKS = 1024, MIN_CHUNK = 256, MIN_SHARE = 4096, MAX_SHARES = 32 };

typedef struct {
    BucketSort sort;
    size_t chunk_size, chunk_count;
    struct {
        uint32_t least, most;
    } chunks[MAX_CHUNKS];
    uint32_t bounds[MAX_SHARES + 1]; /* the first bucket of each share */
} Sorting;

static size_t chunk_end(const Sorting *job, size_t chunk) {
    return MIN((chunk + 1) * job->chunk_size, job->sort.count);
}

static void survey_chunks(void *context, size_t first, size_t end, int worker) {
    Sorting *job = context;
    for (size_t chunk = first; chunk < end; chunk++) {
        uint32_t least = UINT32_MAX, most = 0;
        for (size_t i = chunk * job->chunk_size, stop = chunk_end(job, chunk); i < stop; i++) {
            least = MIN(least, job->sort.keys[i]);
            most = MAX(most, job->sort.keys[i]);
        }
        job->chunks[chunk].least = least;
        job->chunks[chunk].most = most;
    }
}

/* Leaves the size of each bucket from `low` up to `high`, and returns how many items come before them. */
static uint32_t count_share(const Sorting *job, uint32_t low, uint32_t high) {
    const uint32_t *keys = job->sort.keys;
    uint32_t *sizes = job->sort.starts, before = 0;
    memset(sizes + low, 0, (high - low) * sizeof *sizes);
    for (size_t chunk = 0; chunk < job->chunk_count; chunk++) {
        size_t begin = chunk * job->chunk_size, end = chunk_end(job, chunk);
        if (job->chunks[chunk].most < low) {
            before += (uint32_t)(end - begin);
        } else if (job->chunks[chunk].least >= low && job->chunks[chunk].most < high) {
            for (size_t i = begin; i < end; i++) sizes[keys[i]]++;
        } else if (job->chunks[chunk].least < high) {
            for (size_t i = begin; i < end; i++) {
                before += keys[i] < low;
                if (keys[i] - low < high - low) sizes[keys[i]]++;
            }
        }
    }
    return before;
}

/* Fills each bucket from its end, which leaves its start behind. */
static void sort_shares(void *context, size_t first, size_t end, int worker) {
    const Sorting *job = context;
    const uint32_t *keys = job->sort.keys;
    uint32_t *starts = job->sort.starts, *order = job->sort.order, low = job->bounds[first], high = job->bounds[end];
    uint32_t total = count_share(job, low, high);
    for (uint32_t bucket = low; bucket < high; bucket++) starts[bucket] = total += starts[bucket];
    for (size_t chunk = job->chunk_count; chunk-- > 0;) {
        if (job->chunks[chunk].most < low || job->chunks[chunk].least >= high) continue;
        for (size_t i = chunk_end(job, chunk), begin = chunk * job->chunk_size; i-- > begin;)
            if (keys[i] - low < high - low) order[--starts[keys[i]]] = (uint32_t)i;
    }
}

/* The middle of three keys, so that one item which has just jumped over a wrapping edge does not set a bound. */
static uint32_t typical_key(const uint32_t *keys) {
    return MAX(MIN(keys[0], keys[64]), MIN(MAX(keys[0], keys[64]), keys[128]));
}

static void choose_bounds(Sorting *job, size_t shares) {
    for (size_t share = 1; share < shares; share++) {
        uint32_t key = typical_key(job->sort.keys + job->sort.count * share / shares);
        size_t at = share;
        for (; job->bounds[at - 1] > key; at--) job->bounds[at] = job->bounds[at - 1];
        job->bounds[at] = key;
    }
}

void bucket_sort(const BucketSort *sort, Pool *pool) {
    assert(sort->count <= UINT32_MAX && sort->buckets <= UINT32_MAX);
    size_t shares = MAX(MIN(MIN((size_t)pool_workers(pool), MAX_SHARES), sort->count / MIN_SHARE), 1);
    Sorting job;
    job.sort = *sort;
    job.chunk_size = shares > 1 ? MAX(sort->count / MAX_CHUNKS + 1, MIN_CHUNK) : MAX(sort->count, 1);
    job.chunk_count = (sort->count + job.chunk_size - 1) / job.chunk_size;
    job.chunks[0].least = job.chunks[0].most = job.bounds[0] = 0;
    job.bounds[shares] = (uint32_t)sort->buckets;
    if (shares > 1) pool_run(pool, job.chunk_count, MIN_SHARE / MIN_CHUNK, survey_chunks, &job);
    choose_bounds(&job, shares);
    pool_run(pool, shares, 1, sort_shares, &job);
    sort->starts[sort->buckets] = (uint32_t)sort->count;
}
