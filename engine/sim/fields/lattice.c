#include "sim/fields/lattice.h"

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
                for (int a = 0; a < (lattice->space.dims == 3 ? 3 : 2); a++) {
                    unsigned walls = lattice->space.wraps[a] ? 0 : CELL_FACES;
                    if (at[a] == 0) edges |= CELL_BORDER | (face_bit(a, -1) & walls);
                    if (at[a] == lattice->count[a] - 1) edges |= CELL_BORDER | (face_bit(a, 1) & walls);
                }
                *flags++ = (uint8_t)edges;
            }
    *flags = CELL_BORDER; /* the outside has no neighbours either */
}

Status lattice_create(Lattice **created, const Space *space, Obstacles *obstacles, double cell) {
    Lattice shape = {.obstacles = obstacles, .space = *space, .cells = 1};
    for (int a = 0; a < 3; a++) {
        shape.count[a] = (uint32_t)lattice_count_along(space, a, cell);
        shape.side.axis[a] = space->size.axis[a] / shape.count[a];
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

static void mark_cell(Lattice *lattice, uint32_t cell, Vec center, double clearance) {
    bool buried = clearance <= obstacles_skin(&lattice->space);
    lattice->flags[cell] |= CELL_BORDER | (clearance <= vec_length(lattice->side) / 2 ? CELL_CUT : 0);
    for (int face = 0; face < 2 * lattice->space.dims; face++) {
        int axis = face / 2, direction = face % 2 ? 1 : -1;
        Vec next = center;
        next.axis[axis] += direction * lattice->side.axis[axis];
        if (!lattice_is_open(lattice, cell, axis, direction)) continue;
        if (!buried && !obstacles_block(lattice->obstacles, center, next)) continue;
        lattice->flags[cell] |= (uint8_t)face_bit(axis, direction);
        lattice->flags[lattice_beside(lattice, cell, axis, direction)] |= (uint8_t)face_bit(axis, -direction);
    }
}

typedef struct {
    uint32_t first[3], count[3];
} Block;

/* Halves the block until its parts are clear of obstacles, or are single cells. */
static void mark_block(Lattice *lattice, Block block) {
    Vec center, reach;
    uint32_t cell = 0;
    int longest = 0;
    for (int a = 0; a < 3; a++) {
        center.axis[a] = lattice_middle(lattice, a, block.first[a] + (block.count[a] - 1) / 2.0);
        reach.axis[a] = (block.count[a] + 1) / 2.0 * lattice->side.axis[a];
        cell += block.first[a] * lattice->stride[a];
        if (block.count[a] > block.count[longest]) longest = a;
    }
    Hit hit = {.id = obstacles_at(lattice->obstacles, center)};
    if (!hit.id) hit = obstacles_nearest(lattice->obstacles, center, vec_length(reach) * 1.001);
    if (!hit.id) return;
    if (block.count[longest] == 1) {
        mark_cell(lattice, cell, center, hit.distance);
        return;
    }
    Block other = block;
    block.count[longest] /= 2;
    other.first[longest] += block.count[longest];
    other.count[longest] -= block.count[longest];
    mark_block(lattice, block);
    mark_block(lattice, other);
}

void lattice_refresh(Lattice *lattice) {
    if (lattice->version == lattice->obstacles->version) return;
    lattice->version = lattice->obstacles->version;
    /* Without its tree, the answers are the same. */
    (void)obstacles_prepare(lattice->obstacles);
    mark_edges(lattice);
    mark_block(lattice, (Block){.count = {lattice->count[0], lattice->count[1], lattice->count[2]}});
}

static bool is_in_sight(const Lattice *lattice, Vec pos, uint32_t cell, Vec gap) {
    unsigned faces = (1U << 2 * lattice->space.dims) - 1;
    return (lattice->flags[cell] & faces) != faces && !obstacles_block(lattice->obstacles, pos, vec_add(pos, gap));
}

/* The cell itself if the position can see its centre, or else the nearest one round it that it can. */
static uint32_t find_in_sight(const Lattice *lattice, Vec pos, uint32_t cell) {
    Vec gap = vec_sub(lattice_center(lattice, cell), pos);
    if (vec_dot(gap, gap) == 0 || is_in_sight(lattice, pos, cell, gap) || obstacles_at(lattice->obstacles, pos))
        return cell;
    uint32_t best = cell;
    double least = INFINITY;
    for (int choice = 0; choice < (lattice->space.dims == 3 ? 27 : 9); choice++) {
        uint32_t other = cell;
        for (int a = 0, moves = choice; a < 3; a++, moves /= 3)
            if (moves % 3) other = lattice_beside(lattice, other, a, moves % 3 == 1 ? 1 : -1);
        /* Past a wall of the world that is a cell on the far side. */
        gap = space_gap(&lattice->space, pos, lattice_center(lattice, other));
        double distance = vec_length(gap);
        if (distance >= least || distance > 1.5 * vec_length(lattice->side) || !is_in_sight(lattice, pos, other, gap))
            continue;
        best = other;
        least = distance;
    }
    return best;
}

uint32_t lattice_find(const Lattice *lattice, Vec pos) {
    const Space *space = &lattice->space;
    uint32_t cell = 0;
    for (int a = 0; a < space->dims; a++) {
        double size = space->size.axis[a], count = lattice->count[a];
        double x = pos.axis[a] = space->wraps[a] ? wrap_coordinate(pos.axis[a], size) : pos.axis[a];
        if (x < 0 || x > size) return lattice->cells;
        cell += (uint32_t)MIN(x * count / size, count - 1) * lattice->stride[a];
    }
    return lattice->flags[cell] & CELL_CUT ? find_in_sight(lattice, space_flatten(space, pos), cell) : cell;
}
