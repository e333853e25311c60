#include "sim/rule_phase.h"

#include "base/os/system.h"
#include "sim/fields/deposits.h"
#include "sim/query/search.h"

#include <assert.h>
#include <stdlib.h>

#define EACH_OUTBOX(outbox, world)                                                                                     \
    for (Outbox *outbox = (world)->runtime.outboxes;                                                                   \
         outbox < (world)->runtime.outboxes + pool_workers((world)->runtime.pool); outbox++)

static Status begin(World *world) {
    world_bury(world);
    TRY(obstacles_prepare(&world->obstacles));
    fields_refresh(&world->fields);
    EACH_OUTBOX (outbox, world) {
        outbox_drop(outbox, NULL);
        outbox->tested = 0;
    }
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        assert(species->living == species->rows);
        species->radius_stats = (RadiusStats){0};
    }
    return STATUS_OK;
}

Status rule_phase_begin(World *world) {
    TRY(begin(world));
    world->runtime.phase_key = world_step_key(world);
    world->runtime.laters.count = world->runtime.later_values.count = 0;
    world->runtime.index_work = (IndexWork){.began = system_seconds()};
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        if (species->searched) TRY(search_prepare(world, species));
        species->searched = false;
        if (species->ranks.wanted) TRY(rank_tree_prepare(world, species));
    }
    return STATUS_OK;
}

Status rule_phase_begin_applied(World *world) {
    world->runtime.phase_key = random_bits(world->random.key, world->random.draws++);
    world->runtime.applying = true;
    return begin(world);
}

void rule_phase_end_species(World *world, Species *species, bool keep) {
    if (!keep) species_end_writes(species, false);
    deposits_end_rule(world, keep);
    EACH_OUTBOX (outbox, world) {
        if (!keep) outbox_drop(outbox, species);
        if (keep) world->runtime.index_work.pairs += outbox->tested;
        outbox->tested = 0;
        for (size_t i = 0; i < outbox->searched.count; i++) {
            uint32_t searched = outbox->searched.items[i];
            radius_stats_merge(&world_species(world, searched)->radius_stats, &outbox->radius_stats.items[searched]);
        }
        outbox_clear_radius_stats(outbox);
    }
}

void rule_phase_end(World *world, bool keep) {
    if (!world->runtime.applying)
        world->runtime.index_work.seconds = system_seconds() - world->runtime.index_work.began;
    world->runtime.applying = false;
    world->runtime.occupancy.ready = false;
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        world->obstacles.may_trap |= species_column(species, VAR_POS, PART_X)->written ||
                                     species_column(species, VAR_POS, PART_Y)->written ||
                                     species_column(species, VAR_POS, PART_Z)->written;
        species_end_writes(species, keep);
        species->sorted = false;
        species_forget_places(species);
        if (keep) species->cell = radius_stats_typical(&species->radius_stats, species->cell);
    }
}

/* One agent's calls keep the order in which it made them. */
static int by_turn(const void *left, const void *right) {
    const Later *a = left, *b = right;
    if (a->is_birth != b->is_birth) return a->is_birth ? -1 : 1;
    if (a->turn != b->turn) return a->turn < b->turn ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

/* Its values are copied, because a call may apply a rule, which needs the outboxes. */
static Status enqueue(Runtime *runtime, Later later, const Value *values) {
    size_t first = runtime->later_values.count;
    TRY(ARRAY_RESERVE(runtime->later_values, first + later.count));
    memcpy(runtime->later_values.items + first, values + later.first, later.count * sizeof *values);
    runtime->later_values.count += later.count;
    later.first = (uint32_t)first;
    uint64_t id = (uint64_t)later.agent.id;
    later.turn = later.is_birth ? id : hash_combine(hash_mix(runtime->phase_key), id);
    return ARRAY_PUSH(runtime->laters, later);
}

Status rule_phase_deliver(World *world) {
    Runtime *runtime = &world->runtime;
    size_t first = runtime->laters.count;
    EACH_OUTBOX (outbox, world) {
        for (size_t i = 0; i < outbox->deaths.count; i++) TRY(world_kill(world, outbox->deaths.items[i]));
        for (size_t i = 0; i < outbox->laters.count; i++)
            TRY(enqueue(runtime, outbox->laters.items[i], outbox->values.items));
    }
    if (runtime->laters.count > first)
        qsort(runtime->laters.items + first, runtime->laters.count - first, sizeof(Later), by_turn);
    return STATUS_OK;
}
