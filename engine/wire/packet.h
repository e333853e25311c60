/* What crosses between the simulation and the window: a block of bytes with no pointers in it, and a queue of them.
 * Putting a packet in a channel gives it away. Whoever takes it frees it. */
#pragma once
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct Packet {
    struct Packet *next; /* the channel's own */
    double sent_at;      /* system_seconds() when it was put in a channel */
    size_t size;
    _Alignas(8) char bytes[];
} Packet;

/* The bytes are not cleared. NULL when there is no memory. */
Packet *packet_new(size_t size);
void packet_free(Packet *packet);

/* First in, first out, and safe between threads. */
typedef struct Channel Channel;

Status channel_create(Channel **channel);
void channel_destroy(Channel *channel);
void channel_put(Channel *channel, Packet *packet);

/* Waits up to `seconds` for a packet, and gives NULL if none came. */
Packet *channel_take(Channel *channel, double seconds);
