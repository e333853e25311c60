#include "sim/outbox.h"

Value *outbox_add_later(Outbox *outbox, Agent agent, size_t values) {
    Later later = {.agent = agent, .first = (uint32_t)outbox->values.count, .count = (uint32_t)values};
    if (ARRAY_RESERVE(outbox->values, outbox->values.count + values) != STATUS_OK) return NULL;
    if (ARRAY_PUSH(outbox->laters, later) != STATUS_OK) return NULL;
    outbox->values.count += values;
    return outbox->values.items + later.first;
}

Value *outbox_add_birth(Outbox *outbox, Agent parent, size_t values) {
    Value *room = outbox_add_later(outbox, parent, values);
    if (room) outbox->laters.items[outbox->laters.count - 1].is_birth = true;
    return room;
}

void outbox_clear_radius_stats(Outbox *outbox) {
    for (size_t i = 0; i < outbox->searched.count; i++)
        outbox->radius_stats.items[outbox->searched.items[i]] = (RadiusStats){0};
    outbox->searched.count = 0;
}

void outbox_drop(Outbox *outbox, const Species *species) {
    outbox_clear_radius_stats(outbox);
    if (!species) {
        outbox->laters.count = outbox->values.count = outbox->deaths.count = 0;
        outbox->deposits.count = outbox->deposits_kept = outbox->writes.count = outbox->writes_kept = 0;
        return;
    }
    while (outbox->laters.count && outbox->laters.items[outbox->laters.count - 1].agent.species == species->index)
        outbox->laters.count--;
    while (outbox->deaths.count && outbox->deaths.items[outbox->deaths.count - 1].species == species->index)
        outbox->deaths.count--;
}

void outbox_free(Outbox *outbox) {
    ARRAY_FREE(outbox->laters);
    ARRAY_FREE(outbox->values);
    ARRAY_FREE(outbox->deaths);
    ARRAY_FREE(outbox->radius_stats);
    ARRAY_FREE(outbox->searched);
    ARRAY_FREE(outbox->deposits);
    ARRAY_FREE(outbox->writes);
    ARRAY_FREE(outbox->heaps);
    ARRAY_FREE(outbox->scratch);
}
