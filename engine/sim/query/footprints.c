#include "sim/query/footprints.h"

#include "base/random.h"

#include <assert.h>
#include <float.h>
#include <string.h>

void footprints_free(Footprints *footprints) {
    ARRAY_FREE(footprints->heads);
    ARRAY_FREE(footprints->entries);
}

/* The side of the cells of which there would be about as many as entries. */
static double finest_side(const Space *space, Vec origin, size_t entries) {
    Vec span = vec_sub(space->size, origin);
    double side = MAX(MAX(span.x, span.y), span.z);
    while (MAX(span.x / side, 1) * MAX(span.y / side, 1) * MAX(span.z / side, 1) * 2 < (double)entries && side > 0)
        side /= 2;
    return side;
}

Status footprints_begin(Footprints *footprints, const Space *space, Vec origin, size_t rows) {
    size_t room = 64;
    while (room < rows * 2) room *= 2;
    footprints->ready = false;
    TRY(ARRAY_RESERVE(footprints->heads, room));
    TRY(ARRAY_RESERVE(footprints->entries, room));
    memset(footprints->heads.items, 0xff, room * sizeof *footprints->heads.items);
    footprints->heads.count = room;
    footprints->entries.count = 0;
    footprints->space = *space;
    double side = finest_side(space, origin, room);
    for (int i = 0; i < FOOTPRINT_LEVELS; i++, side *= 4) {
        FootprintLevel *level = &footprints->levels[i];
        *level = (FootprintLevel){{1, 1, 1}, side, -1};
        for (int a = 0; a < space->dims; a++)
            level->cells[a] = (int32_t)MIN(MAX(space->size.axis[a] / side, 1), GRID_MAX_CELLS);
    }
    footprints->ready = true;
    return STATUS_OK;
}

/* Cells divide each axis evenly. The result may lie past its ends. */
static double cell_at(const Footprints *footprints, int level, int a, double x) {
    const Space *space = &footprints->space;
    return a < space->dims ? floor(x / space->size.axis[a] * footprints->levels[level].cells[a]) : 0;
}

static uint32_t *head_of(const Footprints *footprints, int level, const int64_t cell[3]) {
    uint64_t line = hash_combine((uint64_t)level, (uint64_t)cell[1] << 32 | (uint64_t)cell[2]);
    return &footprints->heads.items[(line + (uint64_t)cell[0]) & (footprints->heads.count - 1)];
}

void footprints_add(Footprints *footprints, uint32_t row, Vec pos, double radius) {
    if (footprints->entries.count == footprints->heads.count) footprints->ready = false;
    if (!footprints->ready) return;
    int level = 0;
    while (level < FOOTPRINT_LEVELS - 1 && radius > footprints->levels[level].side) level++;
    footprints->levels[level].widest = MAX(footprints->levels[level].widest, radius);
    int64_t cell[3];
    for (int a = 0; a < 3; a++)
        cell[a] = (int64_t)MIN(cell_at(footprints, level, a, pos.axis[a]), footprints->levels[level].cells[a] - 1);
    uint32_t *head = head_of(footprints, level, cell);
    footprints->entries.items[footprints->entries.count] = (Footprint){row, *head};
    *head = (uint32_t)footprints->entries.count++;
}

/* `count` cells from `first`, going on from 0 after the last. */
typedef struct {
    int64_t first, count;
} Stretch;

static Stretch cells_around(const Footprints *footprints, int level, int a, double center, double reach) {
    double total = footprints->levels[level].cells[a];
    reach += footprints->space.size.axis[a] * 8 * DBL_EPSILON;
    double first = cell_at(footprints, level, a, center - reach), last = cell_at(footprints, level, a, center + reach);
    if (last - first + 1 >= total) return (Stretch){0, (int64_t)total};
    if (!footprints->space.wraps[a]) {
        first = clamp_coordinate(first, total - 1);
        last = clamp_coordinate(last, total - 1);
    }
    return (Stretch){(int64_t)(first + total), (int64_t)(last - first + 1)};
}

bool footprints_any(const Footprints *footprints, Vec pos, double radius, FootprintTest *test, const void *context) {
    assert(footprints->ready);
    const Footprint *entries = footprints->entries.items;
    for (int level = FOOTPRINT_LEVELS; level-- > 0;) {
        const FootprintLevel *own = &footprints->levels[level];
        if (own->widest < 0) continue;
        Stretch along[3];
        for (int a = 0; a < 3; a++) along[a] = cells_around(footprints, level, a, pos.axis[a], radius + own->widest);
        for (int64_t z = 0; z < along[2].count; z++)
            for (int64_t y = 0; y < along[1].count; y++)
                for (int64_t x = 0; x < along[0].count; x++) {
                    int64_t cell[3] = {x, y, z};
                    for (int a = 0; a < 3; a++)
                        cell[a] = (uint32_t)(cell[a] + along[a].first) % (uint32_t)own->cells[a];
                    for (uint32_t at = *head_of(footprints, level, cell); at != NO_ROW; at = entries[at].next)
                        if (test(context, entries[at].row)) return true;
                }
    }
    return false;
}
