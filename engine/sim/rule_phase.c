#include "sim/rule_phase.h"

#include "base/os/system.h"
#include "sim/fields/deposits.h"
#include "sim/query/search.h"

#include <assert.h>
#include <stdlib.h>

#define EACH_OUTBOX(outbox, world)                                                                                     \
    for (Outbox *outbox = (world)->runtime.outboxes;                                                                   \
         outbox < (world)->runtime.outboxes + pool_workers((world)->runtime.pool); outbox++)

Status rule_phase_begin(World *world) {
    world_bury(world);
    TRY(obstacles_prepare(&world->obstacles));
    fields_refresh(&world->fields);
    world->runtime.index_work = (IndexWork){.began = system_seconds()};
    EACH_OUTBOX (outbox, world) {
        outbox_drop(outbox, NULL);
        outbox->tested = 0;
    }
    for (size_t i = 0; i < world->species.count; i++) {
        Species *species = world_species(world, i);
        assert(species->living == species->rows);
        species->radius_stats = (RadiusStats){0};
        if (species->searched) TRY(search_prepare(world, species));
        species->searched = false;
        if (species->ranks.wanted) TRY(rank_tree_prepare(world, species));
    }
    return STATUS_OK;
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
    world->runtime.index_work.seconds = system_seconds() - world->runtime.index_work.began;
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
    if (a->turn != b->turn) return a->turn < b->turn ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

Status rule_phase_deliver(World *world) {
    uint64_t shuffle = hash_mix(world_step_key(world));
    world->runtime.laters.count = 0;
    EACH_OUTBOX (outbox, world) {
        for (size_t i = 0; i < outbox->deaths.count; i++) TRY(world_kill(world, outbox->deaths.items[i]));
        for (size_t i = 0; i < outbox->laters.count; i++) {
            Later later = outbox->laters.items[i];
            later.worker = (uint32_t)(outbox - world->runtime.outboxes);
            later.turn = hash_combine(shuffle, (uint64_t)later.agent.id);
            TRY(ARRAY_PUSH(world->runtime.laters, later));
        }
    }
    if (world->runtime.laters.count)
        qsort(world->runtime.laters.items, world->runtime.laters.count, sizeof(Later), by_turn);
    return STATUS_OK;
}
