#include "sim/fields/deposits.h"

#include <assert.h>
#include <stdatomic.h>

/* Every share reads all deposits, so many shares would gain little. */
enum { MAX_SHARES = 4, DEPOSITS_FOR_A_SHARE = 8192, STRIPE_CELLS = 1024 };

typedef struct {
    World *world;
    uint32_t shares; /* a power of two */
    atomic_bool out_of_memory;
} Delivery;

static bool is_in_share(const Delivery *delivery, const Deposit *deposit, uint32_t share) {
    return (deposit->cell / STRIPE_CELLS & (delivery->shares - 1)) == share;
}

/* A cell's spare number leads to its heap. It is trusted only if that heap leads back, so it needs no clearing. */
static uint64_t heap_number(const Field *field, uint32_t cell) { return bits_of(field->spare[cell]); }

/* Adding this and taking it away again rounds a number of up to `size`, so that `count` of them sum exactly. */
static double rounder_for(double size, uint32_t count) {
    return double_of(bits_of(size * count * 4) >> 52 << 52) * 1.5;
}

static void add_to_heap(Heap *heap, double amount) {
    double coarse = rounder_for(heap->largest, heap->count), fine = rounder_for(coarse * 0x1p-53, heap->count);
    double high = amount + coarse - coarse;
    heap->high += high;
    heap->low += amount - high + fine - fine;
}

/* Finds each cell's count and largest amount. A cell's only deposit is its sum already. */
static Status survey(const Delivery *delivery, const Outbox *from, uint32_t share) {
    Outbox *own = &delivery->world->runtime.outboxes[share];
    for (size_t i = 0; i < from->deposits.count; i++) {
        const Deposit *deposit = &from->deposits.items[i];
        if (!is_in_share(delivery, deposit, share)) continue;
        Field *field = world_field(delivery->world, deposit->field);
        uint64_t number = heap_number(field, deposit->cell);
        double *cell = &field->values[deposit->cell], size = fabs(deposit->amount);
        if (number < own->heaps.count && own->heaps.items[number].cell == cell) {
            Heap *heap = &own->heaps.items[number];
            *heap = (Heap){.cell = cell, .largest = MAX(heap->largest, size), .count = heap->count + 1};
        } else {
            field->spare[deposit->cell] = double_of(own->heaps.count);
            field->blocks[deposit->cell / FIELD_BLOCK] |= BLOCK_CHANGED; /* a block lies within one stripe */
            TRY(ARRAY_PUSH(own->heaps, (Heap){.cell = cell, .largest = size, .high = deposit->amount, .count = 1}));
        }
    }
    return STATUS_OK;
}

static void pile_up(const Delivery *delivery, const Outbox *from, uint32_t share) {
    Heap *heaps = delivery->world->runtime.outboxes[share].heaps.items;
    for (size_t i = 0; i < from->deposits.count; i++) {
        const Deposit *deposit = &from->deposits.items[i];
        if (!is_in_share(delivery, deposit, share)) continue;
        Heap *heap = &heaps[heap_number(world_field(delivery->world, deposit->field), deposit->cell)];
        assert(heap->cell == &world_field(delivery->world, deposit->field)->values[deposit->cell]);
        if (heap->count > 1) add_to_heap(heap, deposit->amount);
    }
}

static Status deliver_share(const Delivery *delivery, uint32_t share) {
    Outbox *outboxes = delivery->world->runtime.outboxes, *own = &outboxes[share];
    int workers = pool_workers(delivery->world->runtime.pool);
    own->heaps.count = 0;
    for (int i = 0; i < workers; i++) TRY(survey(delivery, &outboxes[i], share));
    for (int i = 0; i < workers; i++) pile_up(delivery, &outboxes[i], share);
    for (size_t i = 0; i < own->heaps.count; i++) {
        const Heap *heap = &own->heaps.items[i];
        *heap->cell += heap->high + heap->low;
    }
    return STATUS_OK;
}

static void deliver_shares(void *context, size_t begin, size_t end, int worker) {
    Delivery *delivery = context;
    for (size_t share = begin; share < end; share++)
        if (deliver_share(delivery, (uint32_t)share) != STATUS_OK) delivery->out_of_memory = true;
}

/* A cell's spare number is the highest rank so far. One rank's writes lie in one outbox, so its last one stays. */
static void deliver_writes(World *world) {
    Outbox *first = world->runtime.outboxes, *end = first + pool_workers(world->runtime.pool);
    for (const Outbox *outbox = first; outbox < end; outbox++)
        for (size_t i = 0; i < outbox->writes.count; i++)
            world_field(world, outbox->writes.items[i].field)->spare[outbox->writes.items[i].cell] = 0;
    for (Outbox *outbox = first; outbox < end; outbox++) {
        for (size_t i = 0; i < outbox->writes.count; i++) {
            const CellWrite *write = &outbox->writes.items[i];
            Field *field = world_field(world, write->field);
            if (write->rank < field->spare[write->cell]) continue;
            field->spare[write->cell] = write->rank;
            field_set(field, write->cell, write->value);
        }
        outbox->writes.count = outbox->writes_kept = 0;
    }
}

Status deposits_deliver(World *world) {
    deliver_writes(world);
    size_t total = 0, workers = (size_t)pool_workers(world->runtime.pool);
    for (size_t i = 0; i < workers; i++) total += world->runtime.outboxes[i].deposits.count;
    if (!total) return STATUS_OK;
    Delivery delivery = {.world = world, .shares = 1};
    while (delivery.shares * 2 <= MIN(MIN(workers, MAX_SHARES), total / DEPOSITS_FOR_A_SHARE)) delivery.shares *= 2;
    assert(delivery.shares <= workers);
    pool_run(world->runtime.pool, delivery.shares, 1, deliver_shares, &delivery);
    for (size_t i = 0; i < workers; i++)
        world->runtime.outboxes[i].deposits.count = world->runtime.outboxes[i].deposits_kept = 0;
    for (size_t i = 0; i < world->fields.list.count; i++) field_forget_sums(world_field(world, i));
    return delivery.out_of_memory ? FAIL_NO_MEMORY() : STATUS_OK;
}

void deposits_end_rule(World *world, bool keep) {
    for (int i = 0; i < pool_workers(world->runtime.pool); i++) {
        Outbox *outbox = &world->runtime.outboxes[i];
        outbox->deposits.count = outbox->deposits_kept = keep ? outbox->deposits.count : outbox->deposits_kept;
        outbox->writes.count = outbox->writes_kept = keep ? outbox->writes.count : outbox->writes_kept;
    }
}
