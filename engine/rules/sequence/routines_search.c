#include "rules/sequence/plan.h"
#include "rules/sequence/routines.h"
#include "sim/query/cells.h"
#include "sim/query/neighborhood.h"
#include "sim/query/search.h"

/* With more cells than this for each agent, counting the free ones costs more than it saves. */
enum { CELLS_WORTH_COUNTING = 8 };

#define WORLD (worker->batch->world)

static inline Species *species_of(const Worker *worker, const Operands *operands) {
    return world_species(WORLD, (size_t)operands->b);
}

static bool run_lives(Worker *worker, const Operands *operands, Mask lanes) {
    *OUT(0) = world_row_lives(WORLD, species_of(worker, operands), ROW_IN(0));
    return true;
}
const Routine ROUTINE_LIVES = {"lives", "r", "n", PINNED, run_lives, NULL, FIXED_NOTHING, FIXED_SPECIES};

static bool run_living(Worker *worker, const Operands *operands, Mask lanes) {
    *OUT(0) = (double)(int64_t)species_of(worker, operands)->living;
    return true;
}
const Routine ROUTINE_LIVING = {"living", "", "n", PINNED, run_living, NULL, FIXED_NOTHING, FIXED_SPECIES};

static bool run_pick_living(Worker *worker, const Operands *operands, Mask lanes) {
    Species *species = species_of(worker, operands);
    *OUT(0) = 0;
    *OUT(1) = species->living > 0;
    if (!species->living) return true;
    if (rank_tree_prepare(WORLD, species) != STATUS_OK) return false;
    Agent agent = species->by_id.items[rank_tree_find(species, (size_t)(NUMBER_IN(0) * (double)species->living))];
    *OUT(0) = double_of(WORLD->slots.items[agent.slot].row);
    return true;
}
const Routine ROUTINE_PICK_LIVING = {"pick_living", "n",           "rn",          PINNED,      run_pick_living,
                                     NULL,          FIXED_NOTHING, FIXED_SPECIES, OP_GIVES_ROW};

static inline Candidates *list_of(const Worker *worker, const Operands *operands) {
    return &worker->lists[operands->a].own;
}

/* A back end may read the row past the last. */
static inline bool open_list(Worker *worker, const Operands *operands) {
    List *list = &worker->lists[operands->a];
    Rows *rows = &list->own.rows;
    if (ARRAY_RESERVE(*rows, rows->count + 1) != STATUS_OK) return false;
    rows->items[rows->count] = 0;
    list->own.begin[0] = list->cursor = 0;
    list->own.count[0] = (uint32_t)rows->count;
    list->source = &list->own;
    return true;
}

static bool run_list_living(Worker *worker, const Operands *operands, Mask lanes) {
    const Species *species = species_of(worker, operands);
    Rows *rows = &list_of(worker, operands)->rows;
    if (ARRAY_RESERVE(*rows, species->living + 1) != STATUS_OK) return false;
    size_t count = 0;
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[i];
        Slot slot = WORLD->slots.items[agent.slot];
        rows->items[count] = slot.row;
        count += (slot.id == agent.id) & slot.alive;
    }
    assert(count == species->living);
    rows->count = count;
    return open_list(worker, operands);
}
const Routine ROUTINE_LIST_LIVING = {"list_living", "", "", EFFECT, run_list_living, NULL, FIXED_LIST, FIXED_SPECIES};

static bool run_shuffle_list(Worker *worker, const Operands *operands, Mask lanes) {
    Random random = {worker->batch->random_key, DRAWS_IN(0)};
    const Rows *rows = &list_of(worker, operands)->rows;
    random_shuffle(&random, rows->items, rows->count);
    SET_DRAWS(0, random.draws);
    return true;
}
const Routine ROUTINE_SHUFFLE_LIST = {"shuffle_list", "n", "n", EFFECT, run_shuffle_list, NULL, FIXED_LIST};

static bool run_list_at(Worker *worker, const Operands *operands, Mask lanes) {
    return cell_agents(WORLD, species_of(worker, operands), IN_VEC(0, 0), false, list_of(worker, operands)) ==
               STATUS_OK &&
           open_list(worker, operands);
}
const Routine ROUTINE_LIST_AT = {"list_at", "nnn", "", EFFECT, run_list_at, NULL, FIXED_LIST, FIXED_SPECIES};

static inline Search search_of(const Worker *worker, const Operands *operands) {
    return (Search){species_of(worker, operands), IN_VEC(0, 0), NUMBER_IN(3), (uint32_t)ROW_IN(4)};
}

static bool run_list_within(Worker *worker, const Operands *operands, Mask lanes) {
    Search search = search_of(worker, operands);
    return cell_lists_within(WORLD, &search, list_of(worker, operands)) == STATUS_OK && open_list(worker, operands);
}
const Routine ROUTINE_LIST_WITHIN = {"list_within",   "nnnnr", "",         EFFECT,
                                     run_list_within, NULL,    FIXED_LIST, FIXED_SPECIES};

static bool run_list_few(Worker *worker, const Operands *operands, Mask lanes) {
    Search search = search_of(worker, operands);
    return search_few(WORLD, &search, floor(NUMBER_IN(5)), list_of(worker, operands)) == STATUS_OK &&
           open_list(worker, operands);
}
const Routine ROUTINE_LIST_FEW = {"list_few", "nnnnrn", "", EFFECT, run_list_few, NULL, FIXED_LIST, FIXED_SPECIES};

static bool run_keep_offsets(Worker *worker, const Operands *operands, Mask lanes) {
    const Species *species = species_of(worker, operands);
    Offsets *offsets = &execution_of(worker)->offsets.items[operands->a];
    if (ARRAY_RESERVE(*offsets, species->rows) != STATUS_OK) return false;
    const Rows *rows = &list_of(worker, operands)->rows;
    for (const uint32_t *row = rows->items; row < rows->items + rows->count; row++)
        offsets->items[*row] = space_gap(&WORLD->space, IN_VEC(0, 0), species_vec(species, VAR_POS, *row));
    return true;
}
const Routine ROUTINE_KEEP_OFFSETS = {"keep_offsets", "nnn",         "",           EFFECT, run_keep_offsets,
                                      NULL,           FIXED_NOTHING, FIXED_SPECIES};

static bool run_kept_offset(Worker *worker, const Operands *operands, Mask lanes) {
    Vec offset = execution_of(worker)->offsets.items[operands->a].items[ROW_IN(0)];
    SET_VEC(0, offset);
    return true;
}
const Routine ROUTINE_KEPT_OFFSET = {"kept_offset", "r", "nnn", ORDERED, run_kept_offset};

static bool run_nearest_now(Worker *worker, const Operands *operands, Mask lanes) {
    Search search = search_of(worker, operands);
    uint32_t row;
    if (cell_lists_nearest(WORLD, &search, &worker->scratch, &row) != STATUS_OK) return false;
    *OUT(0) = double_of(row == NO_ROW ? 0 : row);
    *OUT(1) = row != NO_ROW;
    return true;
}
const Routine ROUTINE_NEAREST_NOW = {"nearest_now", "nnnnr",       "rn",          PINNED,      run_nearest_now,
                                     NULL,          FIXED_NOTHING, FIXED_SPECIES, OP_GIVES_ROW};

static bool run_free_cell(Worker *worker, const Operands *operands, Mask lanes) {
    World *world = WORLD;
    if (!occupancy_is_current(world)) {
        double cells = occupancy_cells(&world->space);
        bool pays =
            cells >= 1 && cells <= MIN(OCCUPANCY_MAX_CELLS, (double)world_population(world) * CELLS_WORTH_COUNTING);
        if (pays && occupancy_prepare(world) != STATUS_OK) return false;
    }
    Random random = {worker->batch->random_key, DRAWS_IN(4)};
    Vec cell = {0};
    bool found;
    if (cells_pick_free(world, IN_VEC(0, 0), NUMBER_IN(3), &random, &worker->scratch, &cell, &found) != STATUS_OK)
        return false;
    SET_VEC(0, cell);
    *OUT(3) = found;
    SET_DRAWS(4, random.draws);
    return true;
}
const Routine ROUTINE_FREE_CELL = {"free_cell", "nnnnn", "nnnnn", EFFECT, run_free_cell};
