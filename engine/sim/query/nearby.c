#include "sim/query/nearby.h"

#include "base/random.h"

#include <assert.h>
#include <float.h>
#include <string.h>

enum { FEW_ROWS = 24 };

void nearby_free(Nearby *nearby) {
    ARRAY_FREE(nearby->heads);
    ARRAY_FREE(nearby->entries);
}

static int32_t cell_at(const Nearby *nearby, double x) { return (int32_t)(x * nearby->per_length); }

static uint32_t bucket_of(const Nearby *nearby, int32_t x, int32_t y, int32_t z) {
    uint64_t line = hash_mix((uint64_t)y << 32 | (uint64_t)z);
    return (uint32_t)((line + (uint64_t)x) & (nearby->heads.count - 1));
}

void nearby_remove(Nearby *nearby, uint32_t row) {
    if (!nearby->ready) return;
    assert(row < nearby->heads.count);
    NearbyEntry *entries = nearby->entries.items, entry = entries[row];
    if (entry.bucket == NO_ROW) return;
    *(entry.previous == NO_ROW ? &nearby->heads.items[entry.bucket] : &entries[entry.previous].next) = entry.next;
    if (entry.next != NO_ROW) entries[entry.next].previous = entry.previous;
    entries[row].bucket = NO_ROW;
}

void nearby_update(Nearby *nearby, uint32_t row, Vec pos) {
    if (row >= nearby->heads.count) nearby->ready = false;
    if (!nearby->ready) return;
    uint32_t bucket = bucket_of(nearby, cell_at(nearby, pos.x), cell_at(nearby, pos.y), cell_at(nearby, pos.z));
    NearbyEntry *entries = nearby->entries.items;
    if (entries[row].bucket == bucket) return;
    nearby_remove(nearby, row);
    entries[row] = (NearbyEntry){bucket, NO_ROW, nearby->heads.items[bucket]};
    if (entries[row].next != NO_ROW) entries[entries[row].next].previous = row;
    nearby->heads.items[bucket] = row;
}

static Status rebuild(Nearby *nearby, const Space *space, const Points *points, double per_length) {
    size_t room = 64;
    while (room < points->count * 2) room *= 2;
    nearby->ready = false;
    TRY(ARRAY_RESERVE(nearby->heads, room));
    TRY(ARRAY_RESERVE(nearby->entries, room));
    memset(nearby->heads.items, 0xff, room * sizeof *nearby->heads.items);
    memset(nearby->entries.items, 0xff, room * sizeof *nearby->entries.items);
    nearby->heads.count = room;
    nearby->wasted = 0;
    nearby->per_length = per_length;
    nearby->ready = true;
    for (size_t row = 0; row < points->count; row++)
        nearby_update(nearby, (uint32_t)row, points_at(points, space->dims, row));
    return STATUS_OK;
}

/* `count` cells from `first`, going on from 0 after the last of `total`. */
typedef struct {
    int32_t first, count, total;
} Cells;

static Cells cells_around(const Nearby *nearby, const Space *space, int a, double center, double radius) {
    double size = space->size.axis[a], reach = radius + size * 4 * DBL_EPSILON;
    int32_t total = cell_at(nearby, size) + 1;
    if (2 * (reach + 1 / nearby->per_length) >= size) return (Cells){0, total, total};
    double (*bring_in)(double, double) = space->wraps[a] ? wrap_coordinate : clamp_coordinate;
    int32_t first = cell_at(nearby, bring_in(center - reach, size));
    int32_t last = cell_at(nearby, bring_in(center + reach, size));
    return (Cells){first, (last - first + total) % total + 1, total};
}

static int32_t nth_cell(Cells cells, int32_t n) { return (cells.first + n) % cells.total; }

static void collect_cell(const Nearby *nearby, const Points *points, int dims, const int32_t cell[3], Rows *found) {
    uint32_t first = nearby->heads.items[bucket_of(nearby, cell[0], cell[1], cell[2])];
    for (uint32_t row = first; row != NO_ROW; row = nearby->entries.items[row].next) {
        Vec pos = points_at(points, dims, row);
        if (cell_at(nearby, pos.x) == cell[0] && cell_at(nearby, pos.y) == cell[1] && cell_at(nearby, pos.z) == cell[2])
            found->items[found->count++] = row;
    }
}

static void collect_all(const Points *points, Rows *found) {
    for (; found->count < points->count; found->count++) found->items[found->count] = (uint32_t)found->count;
}

Status nearby_collect(Nearby *nearby, const Space *space, const Points *points, Vec center, double radius,
                      Rows *found) {
    found->count = 0;
    TRY(ARRAY_RESERVE(*found, points->count));
    double longest = MAX(MAX(space->size.x, space->size.y), space->size.z);
    if (points->count <= FEW_ROWS || radius * 2 >= longest) {
        collect_all(points, found);
        return STATUS_OK;
    }
    double fitting = 1 / MAX(radius, longest / NEARBY_MAX_CELLS * 2);
    if (!nearby->ready) TRY(rebuild(nearby, space, points, fitting));
    if (nearby->wasted > points->count * 4) TRY(rebuild(nearby, space, points, nearby->wanted));

    Cells cells[3];
    for (int a = 0; a < 3; a++) cells[a] = cells_around(nearby, space, a, center.axis[a], radius);
    double visits = (double)cells[0].count * cells[1].count * cells[2].count;
    if (visits > (double)points->count) {
        collect_all(points, found);
    } else {
        for (int32_t z = 0; z < cells[2].count; z++)
            for (int32_t y = 0; y < cells[1].count; y++)
                for (int32_t x = 0; x < cells[0].count; x++) {
                    int32_t cell[3] = {nth_cell(cells[0], x), nth_cell(cells[1], y), nth_cell(cells[2], z)};
                    collect_cell(nearby, points, space->dims, cell, found);
                }
    }
    size_t wasted = nearby->per_length > fitting * 2   ? (size_t)MIN(visits, (double)points->count)
                    : nearby->per_length < fitting / 2 ? found->count
                                                       : 0;
    nearby->wasted += wasted;
    if (wasted) nearby->wanted = fitting;
    return STATUS_OK;
}
