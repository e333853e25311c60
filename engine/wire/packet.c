#define _POSIX_C_SOURCE 200809L
#include "wire/packet.h"

#include "base/memory.h"
#include "base/os/system.h"

#include <pthread.h>
#include <time.h>

static const double LONGEST_WAIT = 3600;

struct Channel {
    pthread_mutex_t lock;
    pthread_cond_t filled;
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
    pthread_mutex_init(&(*channel)->lock, NULL);
    pthread_cond_init(&(*channel)->filled, NULL);
    return STATUS_OK;
}

void channel_destroy(Channel *channel) {
    if (!channel) return;
    while (channel->first) packet_free(channel_take(channel, 0));
    pthread_cond_destroy(&channel->filled);
    pthread_mutex_destroy(&channel->lock);
    memory_free(channel);
}

void channel_put(Channel *channel, Packet *packet) {
    packet->next = NULL;
    packet->sent_at = system_seconds();
    pthread_mutex_lock(&channel->lock);
    *(channel->first ? &channel->last->next : &channel->first) = packet;
    channel->last = packet;
    pthread_cond_signal(&channel->filled);
    pthread_mutex_unlock(&channel->lock);
}

static struct timespec time_after(double seconds) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    long long nanoseconds = now.tv_nsec + (long long)(MIN(seconds, LONGEST_WAIT) * 1e9);
    return (struct timespec){now.tv_sec + (time_t)(nanoseconds / 1000000000), (long)(nanoseconds % 1000000000)};
}

Packet *channel_take(Channel *channel, double seconds) {
    pthread_mutex_lock(&channel->lock);
    if (!channel->first && seconds > 0) {
        struct timespec deadline = time_after(seconds);
        while (!channel->first && pthread_cond_timedwait(&channel->filled, &channel->lock, &deadline) == 0) continue;
    }
    Packet *packet = channel->first;
    if (packet) channel->first = packet->next;
    pthread_mutex_unlock(&channel->lock);
    return packet;
}
