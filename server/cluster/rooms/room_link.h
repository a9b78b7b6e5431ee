/* A room's two subjects in NATS, and which node is known to own it. */
#pragma once

#include "cluster/node/cluster_node.h"

/* SCENE.ROOM, where any byte of the scene's name that a subject cannot hold is =XX. */
enum { ROOM_KEY_SIZE = 3 * FEED_NAME_MAX + 1 + FEED_NAME_MAX + 1 };

#define SUBJECT_OF_FRAMES "frames" /* from the owner to the relays */
#define SUBJECT_OF_INPUTS "inputs" /* from the relays to the owner */

typedef struct room_link {
    cluster_node *node;
    room_address address;
    char key[ROOM_KEY_SIZE];
    bool listens_to_inputs;

    /* The highest epoch seen, and the node that began it. */
    uint32_t epoch;
    uint64_t owner_id;
    uint64_t heard_ns; /* from that node; 0 if it has said that it is leaving */
} room_link;

void room_link_write_key(const room_address *address, char key[ROOM_KEY_SIZE]);

/* Its inverse. False if `key` is none. */
bool room_link_read_key(const char *key, room_address *address);

/* The second may be told the same thing twice. */
void room_link_listen_to_frames(const room_link *self, bool listens);
void room_link_listen_to_inputs(room_link *self, bool listens);

/* `subject` is SUBJECT_OF_FRAMES or SUBJECT_OF_INPUTS. */
void room_link_publish(const room_link *self, const char *subject, const packet *sent);

/* Notes the sender as the owner. False if the packet is a former owner's, and must be ignored. */
bool room_link_accept(room_link *self, const packet *heard);

bool room_link_owner_is_here(const room_link *self);

/* Whether no owner has been heard for so long that there may be none. */
bool room_link_is_silent(const room_link *self);
