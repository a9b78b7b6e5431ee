/* Moves a running room to another node, so that no input is lost and nobody else can take it.
 *
 *     owner                                   successor
 *     OFFERED    -- offer ---------------->   AWAITED: keeps every batch from now on
 *     ACCEPTED   <----------- acceptance --
 *     (sends a last frame, and saves)
 *     SAVED      -- lease, viewers ------->   TRANSFERRED
 *                                             (restores, and applies the batches that are new)
 *
 * Each state has a deadline. Whichever packet is lost, the room is left as after any other stop. */
#pragma once

#include "cluster/rooms/room_link.h"
#include "cluster/viewers/membership.h"

enum { HANDOVER_MOST_VIEWERS = 5000 }; /* their lists must fit one packet */

typedef enum handover_state {
    HANDOVER_NONE,
    HANDOVER_OFFERED,
    HANDOVER_ACCEPTED,
    HANDOVER_SAVED,
    HANDOVER_AWAITED,
    HANDOVER_TRANSFERRED,
} handover_state;

/* Start with `link` alone. */
typedef struct handover {
    room_link *link;
    handover_state state;
    uint64_t peer; /* the node at the other end */
    uint64_t deadline_ns;
    buffer lists;   /* a bundle: each node's viewers, as of the last batch that the owner applied */
    buffer backlog; /* a bundle: the batches that the successor has heard */
} handover;

/* Gives it up in any state, and frees its memory. It can be used again. */
void handover_end(handover *self);

/* Ends it if its deadline has passed. */
void handover_update(handover *self);

/* The owner's steps, in order. `offer` is a PACKET_OFFER. */
void handover_offer(handover *self, uint64_t successor, packet offer);
void handover_receive_acceptance(handover *self, const packet *heard);
void handover_note_saved(handover *self, const membership *viewers);
void handover_transfer(handover *self, uint64_t lease_revision);

/* The successor's. It must be listening to the room's inputs by the time that it accepts. */
void handover_accept(handover *self, const packet *offer);
void handover_keep_batch(handover *self, const packet *batch);

/* False if it is not the transfer that was awaited. */
bool handover_receive_transfer(handover *self, const packet *heard);

/* Whether this node is the successor. */
bool handover_is_incoming(const handover *self);
