#include "wire/packet.h"

#include "base/memory.h"
#include "base/os/system.h"
#include "base/os/thread.h"

#include <assert.h>

struct Channel {
    Monitor *monitor;
    Packet *first, *last;
};

Packet *packet_new(size_t size) {
    Packet *packet = memory_resize(NULL, 1, sizeof *packet + size);
    if (packet) *packet = (Packet){.size = size};
    return packet;
}

void packet_free(Packet *packet) { memory_free(packet); }

Status channel_create(Channel **channel) {
    *channel = memory_new(1, sizeof **channel);
    if (!*channel) return FAIL_NO_MEMORY();
    if (monitor_create(&(*channel)->monitor) == STATUS_OK) return STATUS_OK;
    memory_free(*channel);
    *channel = NULL;
    return FAIL_NO_MEMORY();
}

void channel_destroy(Channel *channel) {
    if (!channel) return;
    while (channel->first) packet_free(channel_take(channel, 0));
    monitor_destroy(channel->monitor);
    memory_free(channel);
}

void channel_put(Channel *channel, Packet *packet) {
    packet->next = NULL;
    packet->sent_at = system_seconds();
    monitor_lock(channel->monitor);
    assert(!channel->first || (channel->last != packet && !channel->last->next));
    *(channel->first ? &channel->last->next : &channel->first) = packet;
    channel->last = packet;
    monitor_wake_all(channel->monitor);
    monitor_unlock(channel->monitor);
}

Packet *channel_take(Channel *channel, double seconds) {
    monitor_lock(channel->monitor);
    for (double until = system_seconds() + seconds; !channel->first && seconds > 0; seconds = until - system_seconds())
        monitor_wait(channel->monitor, seconds);
    Packet *packet = channel->first;
    if (packet) channel->first = packet->next;
    monitor_unlock(channel->monitor);
    return packet;
}
