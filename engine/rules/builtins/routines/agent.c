#include "rules/builtins/routines/routines.h"
#include "rules/runtime/worker.h"
#include "sim/index/group.h"
#include "sim/query/neighborhood.h"
#include "sim/query/search.h"

#include <string.h>

static bool run_open_list(Worker *worker, const Operands *operands, Mask lanes) {
    List *list = &worker->lists[operands->a];
    size_t size = (size_t)worker->width * sizeof *list->own.count;
    memset(list->own.begin, 0, size);
    memset(list->own.count, 0, size);
    list->own.rows.count = list->own.tested = list->cursor = 0;
    list->own.crosses_edge = false;
    list->source = &list->own;
    return true;
}
const Routine ROUTINE_OPEN_LIST = {"open_list", "", "", EFFECT, run_open_list, NULL, FIXED_LIST};

static bool pad(Candidates *found, int width) {
    uint32_t longest = 0;
    for (int lane = 0; lane < width; lane++) longest = MAX(longest, found->count[lane]);
    if (ARRAY_RESERVE(found->rows, found->rows.count + longest + 1) != STATUS_OK) return false;
    memset(found->rows.items + found->rows.count, 0, longest * sizeof *found->rows.items);
    return true;
}

/* NaN if the lanes differ. */
static double common_value(const double *values, Mask lanes, int width) {
    assert(lanes && !(lanes >> (width - 1) >> 1));
    double first = values[__builtin_ctzll(lanes)];
    Mask same = 0;
    for (int i = 0; i < width; i += DOUBLES) same |= (Mask)longs_bits(DOUBLES_AT(values + i) == first) << i;
    return lanes & ~same ? NAN : first;
}

/* A species is sorted only once a search really comes, so a branch that no agent takes costs nothing. */
static bool is_searchable(Worker *worker, const Operands *operands) {
    Species *species = world_species(worker->batch->world, (size_t)operands->b);
    if (!species->searched) species->searched = true;
    if (!species->sorted) worker->batch->unsorted = species;
    return species->sorted;
}

static inline bool search(Worker *worker, const Operands *operands, Mask lanes, bool grouped) {
    if (!is_searchable(worker, operands)) return false;
    List *list = &worker->lists[operands->a];
    RadiusStats *radius_stats = outbox_radius_stats(worker->outbox, (size_t)operands->b);
    list->radius = common_value(IN(3), lanes, worker->width);
    if (isnan(list->radius)) {
        EACH_LANE (lane, lanes) radius_stats_add(radius_stats, IN(3)[lane], 1);
    } else {
        radius_stats_add(radius_stats, list->radius, (uint64_t)__builtin_popcountll(lanes));
    }

    /* Going through a much longer list would cost more than searching again. */
    const List *earlier = operands->number < 0 ? NULL : &worker->lists[(int)operands->number];
    if (earlier && list->radius <= earlier->radius && list->radius >= earlier->radius * 0.85) {
        list->source = earlier->source;
        return true;
    }
    const Index *index = &world_species(worker->batch->world, (size_t)operands->b)->lookup;
    Probes probes = {lanes, {IN(0), IN(1), IN(2)}, IN(3), (const LaneRow *)IN(4)};
    list->source = &list->own;
    if ((grouped ? index_collect_group : index_collect)(index, &probes, &list->own) != STATUS_OK) return false;
    outbox_count_tests(worker->outbox, &list->own);
    return grouped || pad(&list->own, worker->width);
}

static bool run_search_group(Worker *worker, const Operands *operands, Mask lanes) {
    return search(worker, operands, lanes, true);
}
const Routine ROUTINE_SEARCH_GROUP = {"search_group", "nnnnr",       "",           EFFECT, run_search_group, NULL,
                                      FIXED_LIST,     FIXED_SPECIES, OP_HAS_NUMBER};

static bool run_search(Worker *worker, const Operands *operands, Mask lanes) {
    return search(worker, operands, lanes, false);
}
const Routine ROUTINE_SEARCH = {"search",   "nnnnr",       "",           EFFECT, run_search, NULL,
                                FIXED_LIST, FIXED_SPECIES, OP_HAS_NUMBER};

static bool give_lane(Candidates *found, Mask lane, const Rows *rows) {
    found->begin[lane] = (uint32_t)found->rows.count;
    found->count[lane] = (uint32_t)rows->count;
    for (size_t i = 0; i < rows->count; i++)
        if (ARRAY_PUSH(found->rows, rows->items[i]) != STATUS_OK) return false;
    return true;
}

static bool run_search_cell(Worker *worker, const Operands *operands, Mask lanes) {
    if (!is_searchable(worker, operands)) return false;
    const World *world = worker->batch->world;
    Candidates *found = &worker->lists[operands->a].own;
    radius_stats_add(outbox_radius_stats(worker->outbox, (size_t)operands->b), cell_reach(&world->space),
                     (uint64_t)__builtin_popcountll(lanes));
    EACH_LANE (lane, lanes)
        if (cell_agents(world, world_species(world, (size_t)operands->b), IN_VEC(0, lane), true, &worker->scratch) ||
            !give_lane(found, lane, &worker->scratch.rows))
            return false;
    return pad(found, worker->width);
}
const Routine ROUTINE_SEARCH_CELL = {"search_cell",   "nnn", "",         EFFECT,
                                     run_search_cell, NULL,  FIXED_LIST, FIXED_SPECIES};

static bool run_search_few(Worker *worker, const Operands *operands, Mask lanes) {
    if (!is_searchable(worker, operands)) return false;
    const World *world = worker->batch->world;
    Candidates *found = &worker->lists[operands->a].own;
    found->crosses_edge = true;
    EACH_LANE (lane, lanes) {
        uint32_t skip = (uint32_t)((const LaneRow *)IN(4))[lane];
        Search search = {world_species(world, (size_t)operands->b), IN_VEC(0, lane), IN(3)[lane], skip, true};
        if (search_few(world, &search, floor(IN(5)[lane]), &worker->scratch) != STATUS_OK) return false;
        if (!give_lane(found, lane, &worker->scratch.rows)) return false;
    }
    return pad(found, worker->width);
}
const Routine ROUTINE_SEARCH_FEW = {"search_few",   "nnnnrn", "",         EFFECT,
                                    run_search_few, NULL,     FIXED_LIST, FIXED_SPECIES};

static bool run_list_all(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    const Species *species = world_species(world, (size_t)operands->b);
    Candidates *found = &worker->lists[operands->a].own;
    EACH_LANE (lane, lanes) {
        found->begin[lane] = (uint32_t)found->rows.count;
        found->count[lane] = (uint32_t)species->living;
    }
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[i];
        if (world_alive(world, agent) && ARRAY_PUSH(found->rows, world->slots.items[agent.slot].row) != STATUS_OK)
            return false;
    }
    return pad(found, worker->width);
}
const Routine ROUTINE_LIST_ALL = {"list_all", "", "", EFFECT, run_list_all, NULL, FIXED_LIST, FIXED_SPECIES};

static bool run_nearest(Worker *worker, const Operands *operands, Mask lanes) {
    if (!is_searchable(worker, operands)) return false;
    const World *world = worker->batch->world;
    Probes probes = {lanes, {IN(0), IN(1), IN(2)}, IN(3), (const LaneRow *)IN(4)};
    uint32_t rows[LANES];
    if (search_nearest_each(world, world_species(world, (size_t)operands->b), &probes, &worker->scratch, rows))
        return false;
    outbox_count_tests(worker->outbox, &worker->scratch);
    memset(OUT(0), 0, (size_t)worker->width * sizeof *OUT(0));
    EACH_LANE (lane, lanes) {
        ((LaneRow *)OUT(0))[lane] = rows[lane] == NO_ROW ? 0 : rows[lane];
        OUT(1)[lane] = rows[lane] != NO_ROW;
    }
    return true;
}
const Routine ROUTINE_NEAREST = {"nearest", "nnnnr",       "rn",          PINNED,      run_nearest,
                                 NULL,      FIXED_NOTHING, FIXED_SPECIES, OP_GIVES_ROW};

static bool run_find_agent(Worker *worker, const Operands *operands, Mask lanes) {
    const World *world = worker->batch->world;
    EACH_LANE (lane, lanes) {
        Agent agent = {.id = (int64_t)IN(0)[lane], .slot = (uint32_t)IN(1)[lane]};
        bool here = world_holds(world, agent);
        ((LaneRow *)OUT(0))[lane] = here ? world->slots.items[agent.slot].row : 0;
        OUT(1)[lane] = here ? 0 : IN(0)[lane];
    }
    return true;
}
const Routine ROUTINE_FIND_AGENT = {"find_agent", "nn", "rn", PINNED, run_find_agent};

static bool run_random_key(Worker *worker, const Operands *operands, Mask lanes) {
    uint64_t key = worker->batch->random_key;
    const double *ids = IN(0);
    LaneRow *keys = (LaneRow *)OUT(0);
    EACH_LANE (lane, lanes) keys[lane] = (int64_t)hash_combine(key, (uint64_t)(int64_t)ids[lane]);
    return true;
}
const Routine ROUTINE_RANDOM_KEY = {"random_key", "n", "r", FREE, run_random_key};

static bool run_random(Worker *worker, const Operands *operands, Mask lanes) {
    const double *keys = IN(0), *draws = IN(1);
    double *out = OUT(0);
    EACH_LANE (lane, lanes) out[lane] = random_unit(bits_of(keys[lane]), (uint64_t)(int64_t)draws[lane]);
    return true;
}
const Routine ROUTINE_RANDOM = {"random", "rn", "n", PINNED, run_random};

static bool run_check_color(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!worker->batch->world->palette.items[(size_t)IN(0)[lane]]) return false;
    return true;
}
const Routine ROUTINE_CHECK_COLOR = {"check_color", "n", "", EFFECT, run_check_color};

static bool run_die(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (ARRAY_PUSH(worker->outbox->deaths, species_agent(worker->batch->species, worker->first_row + lane)))
            return false;
    return true;
}
const Routine ROUTINE_DIE = {"die", "", "", EFFECT, run_die};

static bool run_later(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        Agent agent = species_agent(worker->batch->species, worker->first_row + lane);
        worker->later_at[lane] = worker->outbox->values.count;
        if (!outbox_add_later(worker->outbox, agent, (size_t)operands->a)) return false;
    }
    return true;
}
const Routine ROUTINE_LATER = {"later", "", "", EFFECT, run_later};

static bool run_hatch(Worker *worker, const Operands *operands, Mask lanes) {
    const Species *species = worker->batch->species;
    size_t variables = species->variables.count;
    EACH_LANE (lane, lanes) {
        size_t row = worker->first_row + lane;
        worker->later_at[lane] = worker->outbox->values.count;
        Value *values =
            outbox_add_birth(worker->outbox, species_agent(species, row), variables + 2 * (size_t)operands->a);
        if (!values) return false;
        for (size_t i = 0; i < variables; i++) values[i] = species_get(species, (int)i, row, COPY_NOW);
    }
    return true;
}
const Routine ROUTINE_HATCH = {"hatch", "", "", EFFECT, run_hatch};

static bool run_later_value(Worker *worker, const Operands *operands, Mask lanes) {
    EACH_LANE (lane, lanes) {
        size_t at = worker->later_at[lane] + (size_t)operands->a;
        assert(at < worker->outbox->values.count);
        worker->outbox->values.items[at] = IN_VALUE(0, lane);
    }
    return true;
}
const Routine ROUTINE_LATER_VALUE = {"later_value", "nwnn", "", EFFECT, run_later_value};
