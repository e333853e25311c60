/* The points that a search has yet to go on from, cheapest first: a binary heap. */
#pragma once
#include "base/memory.h"

#include <stdint.h>

typedef struct {
    double cost;
    int32_t station;
} Waiting;

/* An entry is stale once its point's cost has changed. */
typedef ARRAY(Waiting) RouteQueue;

static inline Status route_queue_add(RouteQueue *queue, Waiting entry) {
    TRY(ARRAY_PUSH(*queue, entry));
    Waiting *heap = queue->items;
    size_t at = queue->count - 1;
    for (; at > 0 && entry.cost < heap[(at - 1) / 2].cost; at = (at - 1) / 2) heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
    return STATUS_OK;
}

static inline Waiting route_queue_take(RouteQueue *queue) {
    Waiting *heap = queue->items, first = heap[0], last = heap[--queue->count];
    size_t at = 0;
    for (size_t child = 1; child < queue->count; at = child, child = 2 * child + 1) {
        child += child + 1 < queue->count && heap[child + 1].cost < heap[child].cost;
        if (last.cost <= heap[child].cost) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return first;
}
