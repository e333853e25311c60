#include "sim/query/rank_tree.h"

#include "sim/world.h"

static size_t lowest_bit(size_t n) { return n & (~n + 1); }

static Status rebuild(const World *world, Species *species) {
    RankTree *ranks = &species->ranks;
    size_t size = 64;
    while (size < species->by_id.count) size *= 2;
    TRY(ARRAY_RESERVE(ranks->dead, size + 1));
    ranks->dead.count = size + 1;
    uint32_t *tree = ranks->dead.items;
    for (size_t at = 1; at <= size; at++)
        tree[at] = at <= species->by_id.count && !world_alive(world, species->by_id.items[at - 1]);
    for (size_t at = 1; at < size; at++) tree[at + lowest_bit(at)] += tree[at];
    ranks->deaths_seen = world->dead.count;
    ranks->ready = true;
    return STATUS_OK;
}

static size_t place_of(const Species *species, int64_t id) {
    size_t low = 0, high = species->by_id.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (species->by_id.items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    assert(low < species->by_id.count && species->by_id.items[low].id == id);
    return low;
}

Status rank_tree_prepare(const World *world, Species *species) {
    RankTree *ranks = &species->ranks;
    if (species->by_id.count == species->living) return STATUS_OK;
    if (!ranks->ready || species->by_id.count >= ranks->dead.count) return rebuild(world, species);
    for (; ranks->deaths_seen < world->dead.count; ranks->deaths_seen++) {
        Agent agent = world->dead.items[ranks->deaths_seen];
        if (agent.species != species->index) continue;
        for (size_t at = place_of(species, agent.id) + 1; at < ranks->dead.count; at += lowest_bit(at))
            ranks->dead.items[at]++;
    }
    return STATUS_OK;
}

size_t rank_tree_find(const Species *species, size_t rank) {
    assert(rank < species->living);
    if (species->by_id.count == species->living) return rank;
    const RankTree *ranks = &species->ranks;
    assert(ranks->ready);
    size_t place = 0;
    for (size_t span = ranks->dead.count / 2; span; span /= 2) {
        size_t living = span - ranks->dead.items[place + span];
        if (living > rank) continue;
        rank -= living;
        place += span;
    }
    return place;
}
