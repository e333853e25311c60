#include "rules/sequence/undo_log.h"

enum { LONG_LOG = 1 << 20 };

void undo_begin(UndoLog *log, World *world, Random *random) {
    log->writes.count = log->births.count = 0;
    log->slots = world->slots.count;
    log->free_slots = world->free_slots.count;
    log->dead = world->dead.count;
    log->last_id = world->last_id;
    log->random = random;
    log->draws = random->draws;
    log->stopped = world->stopped;
}

void undo_free(UndoLog *log) {
    ARRAY_FREE(log->writes);
    ARRAY_FREE(log->births);
}

static bool drop_repeats(UndoLog *log) {
    size_t size = LONG_LOG, kept = 0;
    while (size < log->writes.count * 2) size *= 2;
    uint32_t *places = memory_new(size, sizeof *places); /* from 1, among those kept */
    if (!places) return false;
    Overwritten *writes = log->writes.items;
    for (size_t i = 0; i < log->writes.count; i++) {
        Overwritten write = writes[i];
        size_t at = (size_t)hash_mix((uintptr_t)write.array + ((uint64_t)write.index << 32)) & (size - 1);
        while (places[at] &&
               (writes[places[at] - 1].array != write.array || writes[places[at] - 1].index != write.index))
            at = (at + 1) & (size - 1);
        if (places[at]) continue;
        writes[kept++] = write;
        places[at] = (uint32_t)kept;
    }
    memory_free(places);
    log->writes.count = kept;
    return true;
}

bool undo_make_room(UndoLog *log) {
    if (log->writes.count > INT32_MAX || (log->writes.count >= LONG_LOG && !drop_repeats(log))) return false;
    return ARRAY_RESERVE(log->writes, log->writes.count * 3 + BLOCK_ROWS) == STATUS_OK;
}

bool undo_spawn(UndoLog *log, World *world, Species *species, Vec pos, Vec heading) {
    if (ARRAY_RESERVE(log->births, log->births.count + 1) != STATUS_OK) return false;
    size_t rows = species->rows;
    Agent child;
    Status status = world_spawn(world, species, pos, heading, &child);
    if (species->rows > rows) log->births.items[log->births.count++] = species->index;
    return status == STATUS_OK;
}

static void undo_deaths(const UndoLog *log, World *world) {
    while (world->dead.count > log->dead) {
        Agent agent = world->dead.items[--world->dead.count];
        world->slots.items[agent.slot].alive = true;
        world_species(world, agent.species)->living++;
    }
}

/* Only a burial adds to the free slots, so those that were taken still lie past the end of their list. */
static void undo_births(UndoLog *log, World *world) {
    while (log->births.count) {
        Species *species = world_species(world, log->births.items[--log->births.count]);
        Agent child = species->by_id.items[--species->by_id.count];
        assert(child.id > log->last_id && world->slots.items[child.slot].row == species->rows - 1);
        world->slots.items[child.slot] = (Slot){0};
        species->rows--;
        species->living--;
    }
    world->slots.count = log->slots;
    world->free_slots.count = log->free_slots;
    world->last_id = log->last_id;
}

static void forget_indexes(World *world) {
    world->runtime.occupancy.ready = false;
    for (size_t i = 0; i < world->species.count; i++) {
        species_forget_places(world_species(world, i));
        world_species(world, i)->ranks.ready = false;
    }
    /* Each cell that goes back was marked as changed when it was written. */
    for (size_t i = 0; i < world->fields.list.count; i++) field_forget_sums(world_field(world, i));
}

void undo_roll_back(UndoLog *log, World *world) {
    if (log->writes.count || log->births.count || world->dead.count > log->dead) forget_indexes(world);
    while (log->writes.count) {
        const Overwritten *write = &log->writes.items[--log->writes.count];
        (*write->array)[write->index] = write->old;
    }
    undo_deaths(log, world);
    undo_births(log, world);
    log->random->draws = log->draws;
    world->stopped = log->stopped;
}
