#include "sim/query/cells.h"

#include "sim/query/search.h"

enum {
    FEW_CELLS = 64,
    FIRST_GUESSES = 512, /* after which it is worth knowing how full the world is */
    NEARLY_FULL = 128,   /* cells for each free one */
    LARGE_PART = 8,      /* a board of less than this part of the world is not worth that */
};

/* The cells that may be picked lie in this box. */
typedef struct {
    World *world;
    Candidates *scratch;
    Vec near, first, count;
    double radius;
} Board;

static Board board_around(World *world, Vec near, double radius, Candidates *scratch) {
    Board board = {world, scratch, near, .count = vec(1, 1, 1), .radius = radius};
    for (int a = 0; a < world->space.dims; a++) {
        double whole = floor(world->space.size.axis[a]);
        double first = ceil(near.axis[a] - radius - 0.5), last = floor(near.axis[a] + radius - 0.5);
        if (!world->space.wraps[a] || last - first >= whole) {
            first = world->space.wraps[a] ? 0 : MAX(first, floor(world->origin.axis[a]));
            last = world->space.wraps[a] ? whole - 1 : MIN(last, whole - 1);
        }
        board.first.axis[a] = first;
        board.count.axis[a] = whole > 0 ? MAX(last - first + 1, 0) : 0;
    }
    return board;
}

static Vec center_of(const Board *board, Vec index) {
    const Space *space = &board->world->space;
    Vec center = {0};
    for (int a = 0; a < space->dims; a++)
        center.axis[a] = wrap_coordinate(board->first.axis[a] + index.axis[a], floor(space->size.axis[a])) + 0.5;
    return center;
}

static bool in_cell(Vec pos, Vec center) {
    return floor(pos.x) == floor(center.x) && floor(pos.y) == floor(center.y) && floor(pos.z) == floor(center.z);
}

static bool in_reach(const Board *board, Vec center) {
    return vec_length(space_offset(&board->world->space, board->near, center)) <= board->radius;
}

static Status is_free(const Board *board, Vec center, bool *vacant) {
    const World *world = board->world;
    if (occupancy_is_current(world)) {
        *vacant = occupancy_is_free(&world->runtime.occupancy, center) && in_reach(board, center);
        return STATUS_OK;
    }
    *vacant = in_reach(board, center) && !obstacles_at(&world->obstacles, center);
    for (size_t i = 0; i < world->species.count && *vacant; i++) {
        Search search = {world_species(world, i), center, .radius = 0.9, .skip = NO_ROW}; /* past a cube's corners */
        TRY(search_within(world, &search, board->scratch));
        for (size_t n = 0; n < board->scratch->rows.count; n++)
            if (in_cell(species_vec(search.species, VAR_POS, board->scratch->rows.items[n]), center)) *vacant = false;
    }
    return STATUS_OK;
}

static Status pick_by_counting(const Board *board, Random *random, Vec *cell, bool *found) {
    int seen = 0;
    for (int z = 0; z < board->count.z; z++)
        for (int y = 0; y < board->count.y; y++)
            for (int x = 0; x < board->count.x; x++) {
                Vec center = center_of(board, vec(x, y, z));
                bool vacant;
                TRY(is_free(board, center, &vacant));
                if (vacant && random_next(random) * ++seen < 1) *cell = center;
            }
    *found = seen > 0;
    return STATUS_OK;
}

static bool pick_among_free(const Board *board, Random *random, Vec *cell) {
    const Occupancy *occupancy = &board->world->runtime.occupancy;
    int dims = board->world->space.dims, seen = 0;
    for (size_t tries = 0; tries < occupancy->free; tries++) {
        *cell = occupancy_nth_free(occupancy, dims, (size_t)(random_next(random) * (double)occupancy->free));
        if (in_reach(board, *cell)) return true;
    }
    for (size_t nth = 0; nth < occupancy->free; nth++) {
        Vec center = occupancy_nth_free(occupancy, dims, nth);
        if (in_reach(board, center) && random_next(random) * ++seen < 1) *cell = center;
    }
    return seen > 0;
}

Status cells_pick_free(World *world, Vec near, double radius, Random *random, Candidates *scratch, Vec *cell,
                       bool *found) {
    Board board = board_around(world, near, radius, scratch);
    double total = board.count.x * board.count.y * board.count.z;
    double cells = occupancy_cells(&world->space);
    *found = false;
    TRY(obstacles_prepare(&world->obstacles));
    /* Guessing beats counting until it has cost as much. Which way is taken must depend on the world alone, and not on
     * whether its occupancy happens to be known, because each way draws other random numbers. */
    for (int tries = 0; total > FEW_CELLS && tries < MIN(total, OCCUPANCY_MAX_CELLS); tries++) {
        if (tries == FIRST_GUESSES && cells <= MIN(total * LARGE_PART, OCCUPANCY_MAX_CELLS)) {
            TRY(occupancy_prepare(world));
            if ((double)world->runtime.occupancy.free * NEARLY_FULL < cells) {
                *found = pick_among_free(&board, random, cell);
                return STATUS_OK;
            }
        }
        Vec index = {0};
        for (int a = 0; a < world->space.dims; a++) index.axis[a] = floor(random_next(random) * board.count.axis[a]);
        *cell = center_of(&board, index);
        TRY(is_free(&board, *cell, found));
        if (*found) return STATUS_OK;
    }
    return total > 0 && total <= OCCUPANCY_MAX_CELLS ? pick_by_counting(&board, random, cell, found) : STATUS_OK;
}
