/* The owner's list of who is in a room, built from the batches of each node's viewer_reporter. */
#pragma once

#include <stdint.h>

#include "cluster/nats/packet.h"
#include "cluster/viewers/viewer_set.h"

enum {
    MEMBERSHIP_HEARTBEAT_MS = 500, /* a node sends a batch at least this often, */
    MEMBERSHIP_SILENCE_MS = 3000,  /* and has vanished when it has sent none for this long */
};

/* One node's viewers. */
typedef struct node_viewers {
    uint64_t node;
    viewer_set viewers;
    bool is_in_order; /* no batch is missing since its last full list */
    uint64_t next_serial;
    uint64_t heard_ns;
    uint64_t quiet_until_ns; /* no roll call before this: the reply to one may be on its way */
} node_viewers;

/* Start with the first three members. */
typedef struct membership {
    /* Takes each join, input and leave that the world should have. */
    void (*apply)(void *context, const room_update *update);
    void *context;
    uint64_t called_all_ns; /* when every node was last asked for its full list */

    node_viewers *nodes;
    size_t node_count, node_capacity;
    size_t viewer_count;
} membership;

/* Nobody is told to leave. */
void membership_free(membership *self);

/* Returns whether the sender should be asked for its full list. */
bool membership_receive(membership *self, const packet *batch, uint64_t now_ns);

/* For a successor: appends a bundle with a full list for each node, under the serial of that
 * node's last batch. */
void membership_write_lists(const membership *self, buffer *bundle);

/* Receives those of a bundle's batches that are later than any it has had from their senders. */
void membership_receive_bundle(membership *self, span bundle, uint64_t now_ns);

bool membership_has_viewers_on(const membership *self, uint64_t node);

/* Takes out the viewers of the nodes that have vanished. */
void membership_sweep(membership *self, uint64_t now_ns);
