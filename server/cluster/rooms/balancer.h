/* Evens out the rooms that have viewers among the nodes: it chooses which to offer to whom, and
 * which offers to accept. A room only ever moves to a node that owns at least two fewer, so the
 * moves come to an end. */
#pragma once

#include "cluster/rooms/room_table.h"

/* Start with the first two members. */
typedef struct balancer {
    room_table *rooms;
    bool is_off; /* this node neither gives nor takes, and is left out of the others' shares */

    uint64_t within_share_ns; /* when this node was last found to own no more than it should */
    size_t next_peer;
} balancer;

/* Tells the peers this node's load, and offers at most one room. Call several times a second. */
void balancer_update(balancer *self);

void balancer_receive_offer(balancer *self, const packet *offer);
