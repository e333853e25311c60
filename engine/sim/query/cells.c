#include "sim/query/cells.h"

#include "sim/query/search.h"

enum { FEW_CELLS = 64, MAX_COUNTED = 1 << 24 };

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

static Status is_free(const Board *board, Vec center, bool *vacant) {
    const World *world = board->world;
    *vacant = vec_length(space_offset(&world->space, board->near, center)) <= board->radius &&
              !obstacles_at(&world->obstacles, center);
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

Status cells_pick_free(World *world, Vec near, double radius, Random *random, Candidates *scratch, Vec *cell,
                       bool *found) {
    Board board = board_around(world, near, radius, scratch);
    double total = board.count.x * board.count.y * board.count.z;
    *found = false;
    TRY(obstacles_prepare(&world->obstacles));
    /* On a nearly full board, guessing still beats counting until it has cost as much. */
    for (int tries = 0; total > FEW_CELLS && tries < MIN(total, MAX_COUNTED); tries++) {
        Vec index = {0};
        for (int a = 0; a < world->space.dims; a++) index.axis[a] = floor(random_next(random) * board.count.axis[a]);
        *cell = center_of(&board, index);
        TRY(is_free(&board, *cell, found));
        if (*found) return STATUS_OK;
    }
    return total > 0 && total <= MAX_COUNTED ? pick_by_counting(&board, random, cell, found) : STATUS_OK;
}
