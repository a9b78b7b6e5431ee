/* This node's claim to one room: it bids for the lease, takes the world from its checkpoint, steps
 * and publishes it for as long as the lease surely holds, and hands it over. */
#pragma once

#include "cluster/lease.h"
#include "cluster/muster.h"
#include "cluster/vault.h"
#include "room/room.h"

typedef enum owner_state {
    OWNER_WAITING, /* for the lease */
    OWNER_LOADING, /* the checkpoint */
    OWNER_RUNNING,
    OWNER_SAVING,    /* for the last time */
    OWNER_RELEASING, /* the lease */
} owner_state;

typedef struct owner {
    struct site *site;
    owner_state state;
    lease lease;
    vault vault;

    room *room; /* while running or saving */
    muster muster;
    bool has_stepped;  /* since it took over */
    bool is_new_epoch; /* no relay can follow a delta yet */
    bool owes_opening;
    bool is_unsaved;
    uint64_t save_at_ns;

    /* The world as it stood when the lease lapsed, which is newer than the bucket's, and all that
     * is left if NATS has lost its store. Kept until another owner is heard. */
    buffer kept;
    uint32_t kept_epoch;
} owner;

void owner_init(owner *self, struct site *in);
void owner_free(owner *self);

bool owner_is_running(const owner *self);
bool owner_has_world(const owner *self);

/* It holds nothing, and waits for no answer. */
bool owner_is_idle(const owner *self);

/* Does whatever its state calls for now. */
void owner_tend(owner *self);

/* Takes one frame's steps and publishes the frame, if it is running and anyone is watching. */
void owner_step(owner *self, uint64_t due_ns);

void owner_hear_relay(owner *self, const packet *heard);

/* Takes a packet of another node that is now the room's owner. */
void owner_hear_rival(owner *self, const packet *heard);

/* Goes on with this node's present copy of the scene, under an epoch above `above`. */
void owner_begin_epoch(owner *self, uint32_t above);
