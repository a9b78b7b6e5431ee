/* This node's claim to one room: it takes the lease, restores the world from its checkpoint, steps
 * and publishes it for as long as the lease surely holds, and hands it over. */
#pragma once

#include "cluster/rooms/checkpoint_store.h"
#include "cluster/rooms/handover.h"
#include "cluster/rooms/lease.h"
#include "cluster/rooms/relay.h"
#include "cluster/viewers/membership.h"
#include "room/save_schedule.h"

typedef enum owner_state {
    OWNER_WAITING, /* for the lease */
    OWNER_LOADING, /* the checkpoint */
    OWNER_RUNNING,
    OWNER_SAVING,    /* for the last time */
    OWNER_RELEASING, /* the lease */
} owner_state;

typedef struct owner {
    room_link *link;
    relay *relay; /* this node's, which gets each packet directly */
    owner_state state;
    lease lease;
    checkpoint_store store;
    handover handover;
    uint64_t watched_ns;   /* when the room last had a viewer: here or, if we own it, anywhere */
    uint64_t commanded_ns; /* when this node last had a command for it; 0 if never */
    bool is_evicted; /* it no longer counts as a room, and goes when it has been handed over */

    room *room; /* while running or saving */
    membership membership;
    uint64_t disturbed_ns; /* by a viewer's act, a takeover or an offer */
    bool is_stepping;      /* in this tick */
    bool has_stepped;      /* since it took over */
    bool is_new_epoch;     /* no relay can follow a delta yet */
    bool is_snapshot_due;
    save_schedule schedule;
    bool is_kept; /* it has a place among the rooms that are never dropped */

    /* The world as it stood when the lease lapsed, which is newer than the bucket's, and all that
     * is left if NATS has lost its store. It stays until another owner is heard. */
    buffer lapsed;
    uint32_t lapsed_epoch;
    packet lapsed_over; /* the stored head, as it was known then */
    bool is_lapsed_at_risk;
} owner;

void owner_init(owner *self, room_link *link, relay *local);
void owner_free(owner *self);

bool owner_is_running(const owner *self);

/* Whether the room has viewers, or had some too recently to be given up. */
bool owner_is_wanted(const owner *self);

/* It holds nothing, and waits for no reply. */
bool owner_is_idle(const owner *self);

/* Does whatever its state calls for now. */
void owner_update(owner *self);

/* If it is running and anyone is watching, the first gives the room to the node's pool, and the
 * second publishes the frame. Nothing but the pool's advance may touch the room in between. */
void owner_begin_step(owner *self, uint64_t due_ns);
void owner_end_step(owner *self, uint64_t due_ns);

/* Takes a packet from the subject of inputs, other than a command. */
void owner_receive_input(owner *self, const packet *heard);

/* Whether it is running with viewers, and could be handed over now. */
bool owner_may_offer(const owner *self);

/* `room_count` is this node's load. */
void owner_offer(owner *self, uint64_t successor, uint64_t room_count);

/* Accepts it, unless this node has a claim to the room already. */
void owner_receive_offer(owner *self, const packet *offer);

/* Whether it is running, and its relays can follow it, so that they will see what a command does.
 */
bool owner_takes_commands(const owner *self);

/* Carries out a command to the room, and finishes the job. */
void owner_obey(owner *self, control_job *job);

/* Whether it is running a new world, which nobody has seen or changed. */
bool owner_is_unused(const owner *self);

/* Whether it has something that must not be lost, and is not stored. */
bool owner_is_at_risk(const owner *self);

/* Takes a packet of another node that is now the room's owner. */
void owner_receive_rival(owner *self, const packet *heard);

/* Goes on with this node's present copy of the scene, under an epoch above `above`. */
void owner_begin_epoch(owner *self, uint32_t above);

/* Does that if this node's copy has changed. */
void owner_refresh(owner *self);
