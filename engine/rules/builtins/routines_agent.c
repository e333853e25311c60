#include "rules/builtins/routines.h"
#include "rules/machine/machine.h"
#include "sim/query/search.h"

#include <string.h>

bool run_open_list(Machine *machine, const Instruction *instruction, Mask lanes) {
    (void)lanes;
    List *list = &machine->lists[instruction->a];
    list->own = (Candidates){.rows = list->own.rows};
    list->own.rows.count = list->cursor = 0;
    list->source = &list->own;
    return true;
}

static bool pad(Candidates *found) {
    uint32_t longest = 0;
    for (int lane = 0; lane < LANES; lane++) longest = MAX(longest, found->count[lane]);
    if (ARRAY_RESERVE(found->rows, found->rows.count + longest + 1) != STATUS_OK) return false;
    memset(found->rows.items + found->rows.count, 0, longest * sizeof *found->rows.items);
    return true;
}

/* NaN if the lanes differ. */
static double common_value(const double *values, Mask lanes) {
    double first = values[__builtin_ctzll(lanes)];
    Mask same = 0;
    for (int i = 0; i < LANES; i += DOUBLES) same |= (Mask)longs_bits(DOUBLES_AT(values + i) == first) << i;
    return lanes & ~same ? NAN : first;
}

/* A species is sorted only once a search really comes, so a branch that no agent takes costs nothing. */
static bool is_searchable(Machine *machine, const Instruction *instruction) {
    Species *species = world_species(machine->batch->world, (size_t)instruction->b);
    if (!species->searched) species->searched = true;
    if (!species->sorted) machine->batch->unsorted = species;
    return species->sorted;
}

bool run_search(Machine *machine, const Instruction *instruction, Mask lanes) {
    if (!is_searchable(machine, instruction)) return false;
    List *list = &machine->lists[instruction->a];
    RadiusStats *radius_stats = &machine->outbox->radius_stats.items[instruction->b];
    list->radius = common_value(IN(3), lanes);
    if (isnan(list->radius)) {
        EACH_LANE (lane, lanes) radius_stats_add(radius_stats, IN(3)[lane], 1);
    } else {
        radius_stats_add(radius_stats, list->radius, (uint64_t)__builtin_popcountll(lanes));
    }

    /* Going through a much longer list would cost more than searching again. */
    const List *earlier = instruction->number < 0 ? NULL : &machine->lists[(int)instruction->number];
    if (earlier && list->radius <= earlier->radius && list->radius >= earlier->radius * 0.85) {
        list->source = earlier->source;
        return true;
    }
    const Index *index = &world_species(machine->batch->world, (size_t)instruction->b)->lookup;
    Probes probes = {lanes, {IN(0), IN(1), IN(2)}, IN(3), (const LaneRow *)IN(4)};
    if (index_collect(index, &probes, &list->own) != STATUS_OK) return false;
    outbox_count_tests(machine->outbox, &list->own);
    return pad(&list->own);
}

bool run_search_few(Machine *machine, const Instruction *instruction, Mask lanes) {
    if (!is_searchable(machine, instruction)) return false;
    const World *world = machine->batch->world;
    Candidates *found = &machine->lists[instruction->a].own;
    const Rows *few = &machine->scratch.rows;
    found->crosses_edge = true;
    EACH_LANE (lane, lanes) {
        uint32_t skip = (uint32_t)((const LaneRow *)IN(4))[lane];
        Search search = {world_species(world, (size_t)instruction->b), IN_VEC(0, lane), IN(3)[lane], skip, true};
        if (search_few(world, &search, floor(IN(5)[lane]), &machine->scratch) != STATUS_OK) return false;
        found->begin[lane] = (uint32_t)found->rows.count;
        found->count[lane] = (uint32_t)few->count;
        for (size_t i = 0; i < few->count; i++)
            if (ARRAY_PUSH(found->rows, few->items[i]) != STATUS_OK) return false;
    }
    return pad(found);
}

bool run_list_all(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    const Species *species = world_species(world, (size_t)instruction->b);
    Candidates *found = &machine->lists[instruction->a].own;
    EACH_LANE (lane, lanes) {
        found->begin[lane] = (uint32_t)found->rows.count;
        found->count[lane] = (uint32_t)species->living;
    }
    for (size_t i = 0; i < species->by_id.count; i++) {
        Agent agent = species->by_id.items[i];
        if (world_alive(world, agent) && ARRAY_PUSH(found->rows, world->slots.items[agent.slot].row) != STATUS_OK)
            return false;
    }
    return pad(found);
}

bool run_nearest(Machine *machine, const Instruction *instruction, Mask lanes) {
    if (!is_searchable(machine, instruction)) return false;
    const World *world = machine->batch->world;
    Probes probes = {lanes, {IN(0), IN(1), IN(2)}, IN(3), (const LaneRow *)IN(4)};
    uint32_t rows[LANES];
    if (search_nearest_each(world, world_species(world, (size_t)instruction->b), &probes, &machine->scratch, rows))
        return false;
    outbox_count_tests(machine->outbox, &machine->scratch);
    memset(OUT(0), 0, sizeof OUT(0));
    EACH_LANE (lane, lanes) {
        ((LaneRow *)OUT(0))[lane] = rows[lane] == NO_ROW ? 0 : rows[lane];
        OUT(1)[lane] = rows[lane] != NO_ROW;
    }
    return true;
}

bool run_find_agent(Machine *machine, const Instruction *instruction, Mask lanes) {
    const World *world = machine->batch->world;
    EACH_LANE (lane, lanes) {
        Agent agent = {.id = (int64_t)IN(0)[lane], .slot = (uint32_t)IN(1)[lane]};
        bool here = world_holds(world, agent);
        ((LaneRow *)OUT(0))[lane] = here ? world->slots.items[agent.slot].row : 0;
        OUT(1)[lane] = here ? 0 : IN(0)[lane];
    }
    return true;
}

bool run_random_key(Machine *machine, const Instruction *instruction, Mask lanes) {
    uint64_t key = machine->batch->random_key;
    const double *ids = IN(0);
    LaneRow *keys = (LaneRow *)OUT(0);
    EACH_LANE (lane, lanes) keys[lane] = (int64_t)hash_combine(key, (uint64_t)(int64_t)ids[lane]);
    return true;
}

bool run_random(Machine *machine, const Instruction *instruction, Mask lanes) {
    const double *keys = IN(0), *draws = IN(1);
    double *out = OUT(0);
    EACH_LANE (lane, lanes) out[lane] = random_unit(bits_of(keys[lane]), (uint64_t)(int64_t)draws[lane]);
    return true;
}

bool run_check_color(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes)
        if (!machine->batch->world->palette.items[(size_t)IN(0)[lane]]) return false;
    return true;
}

bool run_die(Machine *machine, const Instruction *instruction, Mask lanes) {
    (void)instruction;
    EACH_LANE (lane, lanes)
        if (ARRAY_PUSH(machine->outbox->deaths, species_agent(machine->batch->species, machine->first_row + lane)))
            return false;
    return true;
}

bool run_later(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes) {
        Agent agent = species_agent(machine->batch->species, machine->first_row + lane);
        machine->later_at[lane] = machine->outbox->values.count;
        if (!outbox_add_later(machine->outbox, agent, (size_t)instruction->a)) return false;
    }
    return true;
}

bool run_later_value(Machine *machine, const Instruction *instruction, Mask lanes) {
    EACH_LANE (lane, lanes)
        machine->outbox->values.items[machine->later_at[lane] + (size_t)instruction->a] = IN_VALUE(0, lane);
    return true;
}
