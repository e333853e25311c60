#include "sim/query/occupancy.h"

#include "sim/world.h"

#include <assert.h>
#include <string.h>

enum { BLOCK_CELLS = 64 };

void occupancy_free(Occupancy *occupancy) {
    ARRAY_FREE(occupancy->holders);
    ARRAY_FREE(occupancy->sums);
}

static Vec sides_of(const Space *space) {
    return vec(floor(space->size.x), floor(space->size.y), space->dims == 3 ? floor(space->size.z) : 1);
}

double occupancy_cells(const Space *space) {
    Vec sides = sides_of(space);
    return sides.x * sides.y * sides.z;
}

/* Past the last cell for a position that lies in no whole one. */
static size_t cell_at(const Occupancy *occupancy, Vec pos) {
    size_t cell = 0;
    for (int a = 3; a-- > 0;) {
        if (pos.axis[a] >= occupancy->sides.axis[a]) return occupancy->holders.count;
        cell = cell * (uint32_t)occupancy->sides.axis[a] + (uint32_t)pos.axis[a];
    }
    return cell;
}

static Vec center_of(const Occupancy *occupancy, int dims, size_t cell) {
    Vec center = {0};
    for (int a = 0; a < dims; cell /= (size_t)occupancy->sides.axis[a++])
        center.axis[a] = (double)(cell % (size_t)occupancy->sides.axis[a]) + 0.5;
    return center;
}

static size_t lowest_bit(size_t x) { return x & (~x + 1); }

static void count_free(Occupancy *occupancy, size_t cell, int change) {
    occupancy->free += (size_t)change;
    for (size_t at = cell / BLOCK_CELLS + 1; at < occupancy->sums.count; at += lowest_bit(at))
        occupancy->sums.items[at] += (uint32_t)change;
}

void occupancy_count(Occupancy *occupancy, Vec pos, int change) {
    if (!occupancy->ready) return;
    size_t cell = cell_at(occupancy, pos);
    if (cell == occupancy->holders.count) return;
    uint32_t *holders = &occupancy->holders.items[cell], before = *holders;
    assert(before || change > 0);
    *holders += (uint32_t)change;
    if (!before || !*holders) count_free(occupancy, cell, -change);
}

static bool is_barred(const World *world, Vec center) {
    for (int a = 0; a < world->space.dims; a++)
        if (!world->space.wraps[a] && center.axis[a] < floor(world->origin.axis[a])) return true;
    return obstacles_at(&world->obstacles, center) != 0;
}

bool occupancy_is_current(const World *world) {
    const Occupancy *occupancy = &world->runtime.occupancy;
    return occupancy->ready && occupancy->obstacles_version == world->obstacles.version;
}

Status occupancy_prepare(World *world) {
    if (occupancy_is_current(world)) return STATUS_OK;
    Occupancy *occupancy = &world->runtime.occupancy;
    size_t cells = (size_t)occupancy_cells(&world->space), sums = cells / BLOCK_CELLS + 2;
    assert(cells >= 1 && cells <= OCCUPANCY_MAX_CELLS);
    occupancy->ready = false;
    TRY(ARRAY_RESERVE(occupancy->holders, cells));
    TRY(ARRAY_RESERVE(occupancy->sums, sums));
    uint32_t *holders = memset(occupancy->holders.items, 0, cells * sizeof *holders);
    memset(occupancy->sums.items, 0, sums * sizeof *occupancy->sums.items);
    occupancy->holders.count = cells;
    occupancy->sums.count = sums;
    occupancy->sides = sides_of(&world->space);
    occupancy->free = 0;
    for (size_t i = 0; i < world->species.count; i++) {
        const Species *species = world_species(world, i);
        for (size_t row = 0; row < species->rows; row++) {
            size_t cell = cell_at(occupancy, species_vec(species, VAR_POS, row));
            if (cell < cells && world_row_is_present(world, species, row)) holders[cell]++;
        }
    }
    bool has_bars = world->obstacles.last_id || !vec_equal(world->origin, vec(0, 0, 0));
    for (size_t cell = 0; cell < cells; cell++) {
        if (has_bars) holders[cell] += is_barred(world, center_of(occupancy, world->space.dims, cell));
        if (!holders[cell]) count_free(occupancy, cell, 1);
    }
    occupancy->obstacles_version = world->obstacles.version;
    occupancy->ready = true;
    return STATUS_OK;
}

bool occupancy_is_free(const Occupancy *occupancy, Vec center) {
    size_t cell = cell_at(occupancy, center);
    assert(occupancy->ready && cell < occupancy->holders.count);
    return !occupancy->holders.items[cell];
}

Vec occupancy_nth_free(const Occupancy *occupancy, int dims, size_t nth) {
    assert(occupancy->ready && nth < occupancy->free);
    size_t block = 0;
    for (size_t stride = OCCUPANCY_MAX_CELLS / BLOCK_CELLS; stride; stride /= 2)
        if (block + stride < occupancy->sums.count && occupancy->sums.items[block + stride] <= nth) {
            block += stride;
            nth -= occupancy->sums.items[block];
        }
    size_t cell = block * BLOCK_CELLS;
    while (occupancy->holders.items[cell] || nth-- > 0) cell++;
    return center_of(occupancy, dims, cell);
}
