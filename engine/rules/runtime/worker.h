/* What a compiled rule runs with, on any back end. It is all that routines can see. */
#pragma once
#include "rules/ir/op.h"
#include "rules/runtime/value_map.h"
#include "sim/world.h"

#include <assert.h>

#include <stdatomic.h>

/* What all workers share while one rule runs. Only its atomics change. */
typedef struct {
    World *world;
    Species *species;
    const Field *field; /* if the lanes are its cells */
    const Field *const *object_fields;
    size_t object_count;
    const size_t *object_routes;
    size_t object_route_count;
    const Value *inputs;
    const ValueMap *tables;
    uint64_t random_key;
    _Atomic(const Place *) gave_up;
    const char *reason;          /* why, if a routine said */
    _Atomic(Species *) unsorted; /* if that was only for want of this species' index */
} Batch;

/* The neighbours that one loop goes through. */
typedef struct {
    Candidates own;
    const Candidates *source; /* its own, or those of an earlier list */
    double radius;            /* if all lanes searched with one, otherwise NaN */
    uint32_t cursor;
} List;

/* One thread's part. It works on a block of `width` neighbouring rows at a time, one to a lane. */
struct Worker {
    Batch *batch;
    Outbox *outbox;
    int width;        /* a power of two, up to LANES */
    size_t first_row; /* that of lane 0 */
    List *lists;
    int list_count;
    Candidates scratch;
    ValueMap answers;        /* to questions that many agents ask (builtins/survey.h), for one run of the rule */
    ValueMap heap;           /* the tables that this block made */
    Rows lengths;            /* of each of them */
    size_t later_at[LANES];  /* where each lane's latest call keeps its values */
    struct TableLog *tables; /* if the rule uses Lua's own */
    const char *reason;      /* a routine that gives up may say why, in words that follow "because" */
};

Status worker_fit(Worker *worker, int width, int lists);
void worker_free(Worker *worker);

static inline bool worker_must_stop(const Worker *worker) {
    return atomic_load_explicit(&worker->batch->gave_up, memory_order_relaxed) ||
           cancel_requested(&worker->batch->world->runtime.cancel);
}

/* Returns the block's mask. */
static inline Mask worker_begin_block(Worker *worker, size_t first_row, size_t end) {
    assert(first_row < end);
    worker->first_row = first_row;
    worker->lengths.count = 0;
    value_map_clear(&worker->heap);
    return ~(Mask)0 >> (LANES - MIN(end - first_row, (size_t)worker->width));
}

#define EACH_LANE(lane, mask)                                                                                          \
    for (Mask left_ = (mask), lane; left_ && (lane = (Mask)__builtin_ctzll(left_), true); left_ &= left_ - 1)

/* For routines: their operands. */
#define IN(n) (operands->in[n])
#define OUT(n) (operands->out[n])
#define IN_VEC(n, lane) vec(IN(n)[lane], IN((n) + 1)[lane], IN((n) + 2)[lane])
#define IN_VALUE(n, lane) ((Value){{IN(n)[lane], IN((n) + 1)[lane], IN((n) + 2)[lane], IN((n) + 3)[lane]}})
