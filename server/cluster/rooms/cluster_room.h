/* One room on one node. It holds the relay and the owner, and sends the relay's batches and
 * requests to whichever node owns the room. Calls go one way: from here to the owner, and on to the
 * relay. */
#pragma once

#include "cluster/rooms/owner.h"

typedef struct cluster_room {
    room_link link;
    relay relay;
    owner owner;

    uv_timer_t batch_timer; /* sends a batch just in time for a remote owner's next step */
    uint64_t asked_ns, reported_ns, framed_ns;
} cluster_room;

cluster_room *cluster_room_create(cluster_node *node, const room_address *address);

/* The memory goes when the loop next turns. */
void cluster_room_destroy(cluster_room *self);

/* The first of this node's viewers has come, or the last has gone. */
void cluster_room_open(cluster_room *self, channel *to);
void cluster_room_close(cluster_room *self);

/* Takes another node's packet from the subject of frames. */
void cluster_room_receive_owner(cluster_room *self, const packet *heard, uint64_t arrived_ns);

/* One frame's work, before and after the node's pool has stepped the rooms. The second returns
 * false when there is no more reason to keep the room. */
void cluster_room_begin_tick(cluster_room *self, uint64_t due_ns);
bool cluster_room_end_tick(cluster_room *self, uint64_t due_ns);
