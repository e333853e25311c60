#include "sim/lattice.h"

#include "sim/world.h"

double lattice_count_along(const Space *space, int axis, double cell) {
    /* 0.9 / 0.3 is a hair over 3. */
    return MAX(1, ceil(space->size.axis[axis] / cell * (1 - 1e-12)));
}

static void mark_edges(Lattice *lattice) {
    uint8_t *flags = lattice->flags;
    uint32_t at[3];
    for (at[2] = 0; at[2] < lattice->count[2]; at[2]++)
        for (at[1] = 0; at[1] < lattice->count[1]; at[1]++)
            for (at[0] = 0; at[0] < lattice->count[0]; at[0]++) {
                unsigned edges = 0;
                for (int a = 0; a < lattice->space.dims; a++) {
                    unsigned walls = lattice->space.wraps[a] ? 0 : CELL_FACES;
                    if (at[a] == 0) edges |= CELL_BORDER | (face_bit(a, -1) & walls);
                    if (at[a] == lattice->count[a] - 1) edges |= CELL_BORDER | (face_bit(a, 1) & walls);
                }
                *flags++ = (uint8_t)edges;
            }
}

Status lattice_create(Lattice **created, const World *world, double cell) {
    Lattice shape = {.world = world, .space = world->space, .cells = 1};
    for (int a = 0; a < 3; a++) {
        shape.count[a] = (uint32_t)lattice_count_along(&world->space, a, cell);
        shape.side.axis[a] = world->space.size.axis[a] / shape.count[a];
        shape.stride[a] = shape.cells;
        shape.cells *= shape.count[a];
    }
    shape.flags = memory_new(shape.cells + WIDE_PADDING, 1);
    Lattice *lattice = shape.flags ? memory_new(1, sizeof *lattice) : NULL;
    if (!lattice) {
        memory_free(shape.flags);
        return FAIL_NO_MEMORY();
    }
    *lattice = shape;
    mark_edges(lattice);
    *created = lattice;
    return STATUS_OK;
}

void lattice_destroy(Lattice *lattice) {
    memory_free(lattice->flags);
    memory_free(lattice);
}

void lattice_refresh(Lattice *lattice) {}

uint32_t lattice_find(const Lattice *lattice, Vec pos) {
    const Space *space = &lattice->space;
    uint32_t cell = 0;
    for (int a = 0; a < space->dims; a++) {
        double size = space->size.axis[a], count = lattice->count[a];
        double x = pos.axis[a] = space->wraps[a] ? wrap_coordinate(pos.axis[a], size) : pos.axis[a];
        if (x < 0 || x > size) return lattice->cells;
        cell += (uint32_t)MIN(x * count / size, count - 1) * lattice->stride[a];
    }
    return cell;
}
