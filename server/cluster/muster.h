/* The owner's account of who is in a room: every node's viewers, as their rosters tell it. */
#pragma once

#include <stdint.h>

#include "cluster/guests.h"
#include "cluster/packet.h"

enum {
    MUSTER_HEARTBEAT_MS = 500, /* a node sends a batch at least this often, */
    MUSTER_SILENCE_MS = 3000,  /* and has vanished when it has sent none for this long */
};

/* One node's viewers. */
typedef struct party {
    uint64_t node;
    guest_list guests;
    bool is_in_order; /* no batch is missing since its last roll */
    uint64_t next_serial;
    uint64_t heard_ns;
    uint64_t quiet_until_ns; /* no roll call before this: the answer to one may be on its way */
} party;

/* Start with the first three members. */
typedef struct muster {
    /* Takes each join, input and leave that the world should have. */
    void (*apply)(void *context, const batch_entry *happened);
    void *context;
    uint64_t called_all_ns; /* when every node was last asked for its roll */

    party *parties;
    size_t party_count, party_capacity;
    size_t viewers;
} muster;

/* Nobody is told to leave. */
void muster_free(muster *self);

/* Returns whether the sender should be asked for a roll. */
bool muster_hear(muster *self, const packet *batch, uint64_t now_ns);

/* Takes out the viewers of the nodes that have vanished. */
void muster_sweep(muster *self, uint64_t now_ns);
