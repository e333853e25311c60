#include "base/maths_lanes.h"
#include "sim/fields/lattice.h"
#include "sim/species.h"

/* Repeats lattice_find for positions well inside the world, and returns their lanes. */
INLINE uint64_t find_plain(const Lattice *lattice, const double *const pos[3], int64_t *cells, int dims) {
    uint64_t plain = 0;
    for (int i = 0; i < BLOCK_ROWS; i += DOUBLES) {
        Doubles cell = {0};
        Longs inside = ~(Longs){0};
        UNROLLED_FOR (int a = 0; a < dims; a++) {
            double count = lattice->count[a];
            Doubles x = DOUBLES_AT(pos[a] + i), index = x * count / lattice->space.size.axis[a];
            inside &= (x >= 0) & (x < lattice->space.size.axis[a]) & (index < count);
            cell += doubles_floor(index) * (double)lattice->stride[a];
        }
        cell = doubles_select(inside, cell, doubles_all(lattice->cells));
        *(Longs *)(cells + i) = (Longs)(cell + ROUNDER) & UINT32_MAX;
        plain |= (uint64_t)longs_bits(inside) << i;
    }
    return plain;
}

bool WIDE_NAME(lattice_find_each)(const Lattice *lattice, uint64_t lanes, const double *const pos[3], int64_t *cells) {
    bool deep = lattice->space.dims == 3;
    uint64_t plain = deep ? find_plain(lattice, pos, cells, 3) : find_plain(lattice, pos, cells, 2);
    if (lattice->version)
        for (int i = 0; i < BLOCK_ROWS; i++) plain &= ~((uint64_t)((lattice->flags[cells[i]] & CELL_CUT) != 0) << i);
    for (uint64_t left = lanes & ~plain; left; left &= left - 1) {
        int lane = __builtin_ctzll(left);
        Vec place = vec(pos[0][lane], pos[1][lane], deep ? pos[2][lane] : 0);
        if (!vec_is_finite(place)) return false;
        cells[lane] = lattice_find(lattice, place);
    }
    return true;
}
