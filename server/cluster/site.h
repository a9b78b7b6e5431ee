/* One room as one node knows it: the relay for its own viewers, its claim to be the owner, and the
 * two subjects on which relays and owner hear each other. */
#pragma once

#include "cluster/node.h"
#include "cluster/owner.h"
#include "cluster/relay.h"

/* SCENE.ROOM, where any byte of the scene's name that a subject cannot hold is =XX. */
enum { SITE_KEY_SIZE = 3 * FEED_NAME_MAX + 1 + FEED_NAME_MAX + 1 };

#define SUBJECT_OF_FRAMES "frames"
#define SUBJECT_OF_INPUTS "inputs"

typedef struct site {
    cluster *cluster;
    room_address address;
    char key[SITE_KEY_SIZE];
    relay relay;
    owner owner;

    /* The highest epoch heard of, and whose it is. Nothing else is listened to. */
    uint32_t epoch;
    uint64_t leader;
    uint64_t heard_ns; /* from the leader; 0 if it has said that it is leaving */

    uint64_t watched_ns; /* when it was last known to have a viewer, here or, as owner, anywhere */
    bool is_evicted;     /* it no longer counts as a room, and goes when it has been handed over */
} site;

void site_write_key(const room_address *address, char key[SITE_KEY_SIZE]);

site *site_create(cluster *on, const room_address *address);

/* The memory goes when the loop next turns. */
void site_destroy(site *self);

/* What has come over NATS on the room's subject of frames. */
void site_hear_owner(site *self, const packet *heard, uint64_t arrived_ns);

/* Each fills in the sender, and reaches this node's own half directly. */
void site_tell_relays(site *self, packet sent);
void site_tell_owner(site *self, packet sent);

/* Starts or stops hearing the other nodes' relays. */
void site_listen_to_relays(site *self, bool listens);

/* Whether no owner has been heard for so long that there may be none. */
bool site_is_leaderless(const site *self);

/* Whether it has viewers, or had some too lately to be given up. */
bool site_is_wanted(const site *self);

/* Does a beat's work. Returns false when there is no more reason to keep the site. */
bool site_beat(site *self, uint64_t due_ns);
