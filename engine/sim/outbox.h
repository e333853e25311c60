/* What rules ask for that must wait until they have all run. Each worker has an outbox of its own. */
#pragma once
#include "sim/fields/field.h"
#include "sim/index/radius_stats.h"
#include "sim/species.h"

#include <assert.h>
#include <stdalign.h>

/* A call's values are the function and its arguments. A birth's are all the parent's variables, and then pairs of a
 * member's number and the value that the child is given instead, unless that is nil. */
typedef struct {
    Agent agent;
    uint64_t turn; /* its place in the shuffle, or for a birth the parent's id */
    bool is_birth;
    uint32_t first, count; /* its values */
} Later;

typedef struct {
    uint32_t field, cell;
    double value;
    double rank; /* of two for one cell, the higher wins */
} CellWrite;

typedef struct {
    uint32_t field, cell;
    double amount;
} Deposit;

/* The deposits to one cell, while they are summed. */
typedef struct {
    double *cell;
    double largest, high, low;
    uint32_t count;
} Heap;

typedef struct {
    alignas(CACHE_LINE) ARRAY(Later) laters;
    ARRAY(Value) values;
    ARRAY(Agent) deaths;
    ARRAY(RadiusStats) radius_stats; /* by the species searched */
    Rows searched;                   /* the species whose statistics are not empty; it has room for all */
    uint64_t tested;                 /* pairs whose distance the index took */
    ARRAY(Deposit) deposits;
    ARRAY(CellWrite) writes;
    size_t deposits_kept, writes_kept; /* how many are from rules that have finished */
    /* The worker's own room, while fields advance. */
    ARRAY(Heap) heaps;
    ARRAY(double) scratch;
} Outbox;

static inline Status outbox_add_deposit(Outbox *outbox, const Field *field, uint32_t cell, double amount) {
    if (amount == 0 || cell == field->lattice->cells) return STATUS_OK;
    return ARRAY_PUSH(outbox->deposits, (Deposit){field->index, cell, amount});
}

static inline Status outbox_add_write(Outbox *outbox, const Field *field, uint32_t cell, double value, double rank) {
    if (cell == field->lattice->cells) return STATUS_OK;
    return ARRAY_PUSH(outbox->writes, (CellWrite){field->index, cell, value, rank});
}

/* What a cell has in place of an agent's id, when its rule sets a field. */
static inline double cell_rank(const Field *field, size_t cell) { return field->index * 0x1p32 + (double)cell; }

/* For adding searches to. */
static inline RadiusStats *outbox_radius_stats(Outbox *outbox, size_t species) {
    assert(species < outbox->radius_stats.count);
    RadiusStats *stats = &outbox->radius_stats.items[species];
    if (!stats->listed) outbox->searched.items[outbox->searched.count++] = (uint32_t)species;
    stats->listed = true;
    return stats;
}

static inline void outbox_count_tests(Outbox *outbox, Candidates *found) {
    outbox->tested += found->tested;
    found->tested = 0;
}

/* Adds a call and returns room for its values, or NULL if there is no memory. */
Value *outbox_add_later(Outbox *outbox, Agent agent, size_t values);
Value *outbox_add_birth(Outbox *outbox, Agent parent, size_t values);

/* Forgets what one species asked for, or with NULL everything. Its statistics of radii go either way. */
void outbox_drop(Outbox *outbox, const Species *species);
void outbox_clear_radius_stats(Outbox *outbox);
void outbox_free(Outbox *outbox);
