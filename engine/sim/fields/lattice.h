/* The cells that a field's numbers lie in. Fields with the same cell size share one lattice.
 *
 * A whole number of cells spans each axis, x first. A cell belongs to the side of a wall that its centre is on, and a
 * position to a cell whose centre it can see, so nothing crosses an obstacle, however thin. */
#pragma once
#include "base/memory.h"
#include "base/simd.h"
#include "sim/obstacles/obstacles.h"

/* Bits 0 to 5 of a cell's flags are its closed faces. */
enum {
    CELL_FACES = 63,
    CELL_CUT = 64,     /* an obstacle may lie between its centre and a position in it */
    CELL_BORDER = 128, /* it is next to an edge of the world or an obstacle */
};

static inline unsigned face_bit(int axis, int direction) { return 1U << (2 * axis + (direction > 0)); }

typedef struct {
    Obstacles *obstacles;
    uint32_t index; /* among the world's lattices */
    Space space;
    uint32_t count[3], stride[3];
    uint32_t cells; /* also the number of the cell that stands for everywhere outside, and always holds 0 */
    Vec side;
    uint8_t *flags;
    uint64_t version; /* of the obstacles that the flags describe */
} Lattice;

/* How many cells of at most this size span an axis. */
double lattice_count_along(const Space *space, int axis, double cell);

Status lattice_create(Lattice **lattice, const Space *space, Obstacles *obstacles, double cell);
void lattice_destroy(Lattice *lattice);

/* Call before the functions below, whenever obstacles may have changed. */
void lattice_refresh(Lattice *lattice);

/* The cell of a finite position. */
uint32_t lattice_find(const Lattice *lattice, Vec pos);

/* The same for the lanes of a block of 64; the others get some cell. False if a position is not finite. */
WIDE_DECLARE(bool, lattice_find_each, const Lattice *lattice, uint64_t lanes, const double *const pos[3],
             int64_t *cells);

static inline uint32_t lattice_index(const Lattice *lattice, uint32_t cell, int axis) {
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): every axis has at least one cell */
    return cell / lattice->stride[axis] % lattice->count[axis];
}

static inline double lattice_middle(const Lattice *lattice, int axis, double index) {
    return (index + 0.5) * lattice->side.axis[axis];
}

static inline Vec lattice_center(const Lattice *lattice, uint32_t cell) {
    Vec center = {0};
    for (int a = 0; a < lattice->space.dims; a++)
        center.axis[a] = lattice_middle(lattice, a, lattice_index(lattice, cell, a));
    return center;
}

/* The next cell in a direction of 1 or -1, as if every axis wrapped and nothing were in the way. */
static inline uint32_t lattice_beside(const Lattice *lattice, uint32_t cell, int axis, int direction) {
    uint32_t stride = lattice->stride[axis], last = lattice->count[axis] - 1;
    bool at_end =
        lattice->flags[cell] & CELL_BORDER && lattice_index(lattice, cell, axis) == (direction > 0 ? last : 0);
    if (direction > 0) return at_end ? cell - last * stride : cell + stride;
    return at_end ? cell + last * stride : cell - stride;
}

static inline bool lattice_is_open(const Lattice *lattice, uint32_t cell, int axis, int direction) {
    return !(lattice->flags[cell] & face_bit(axis, direction));
}
