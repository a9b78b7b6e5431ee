/* The other nodes, which each say every second that they are there, and the subjects to them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/nats_client.h"

typedef struct node_load {
    uint64_t rooms;    /* that it owns, and that have viewers */
    bool is_balancing; /* it gives and takes rooms */
} node_load;

typedef struct peer {
    uint64_t node;
    uint64_t heard_ns;
    node_load load;
} peer;

/* Start with the first three members. */
typedef struct peers {
    nats_client *nats;
    const char *subject_root; /* a node's subject is this and its id */
    uint64_t node;

    peer *items;
    size_t count, capacity;
    node_load load; /* this node's */
    uint64_t greet_at_ns;
} peers;

void peers_subscribe(const peers *self);
void peers_free(peers *self);

/* Each signs the packet. All nodes do not include this one. */
void peers_send(const peers *self, uint64_t to, packet sent);
void peers_send_to_all(const peers *self, packet sent);

/* Takes a PACKET_HERE. */
void peers_receive(peers *self, const packet *heard);
bool peers_has(const peers *self, uint64_t node);

/* A change is told at the next update. */
void peers_set_load(peers *self, node_load load);

/* Call several times a second. */
void peers_update(peers *self);
