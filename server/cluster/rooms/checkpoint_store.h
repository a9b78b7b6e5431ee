/* One room's checkpoint in the bucket. Its head is written by compare-and-swap, so an owner that
 * has been replaced finds that out instead of overwriting its successor. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/bucket.h"

typedef enum checkpoint_store_outcome {
    CHECKPOINT_STORE_LOADED,  /* `bytes` holds the checkpoint; they are empty if there is none */
    CHECKPOINT_STORE_DAMAGED, /* what is stored is no checkpoint of ours */
    CHECKPOINT_STORE_SAVED,
    CHECKPOINT_STORE_SUPERSEDED, /* not saved: what is stored is a later owner's */
    CHECKPOINT_STORE_FAILED,
} checkpoint_store_outcome;

/* Start with the first five members, and `request.context` pointing to the whole. */
typedef struct checkpoint_store {
    const bucket *bucket;
    const char *key; /* borrowed */
    uint64_t node;
    void (*finished)(void *context, checkpoint_store_outcome outcome, const char *problem);
    void *context;

    nats_request request;
    bool is_saving;
    buffer bytes; /* being loaded or saved */
    size_t offset;
    uint32_t epoch; /* being saved */
    store_stamp stamp;
    unsigned tries;
    double marked_until_s; /* what it has last written under the room's `kept` key */

    /* The head, as last seen. After a write whose fate is unknown it must be read again. */
    bool is_head_known;
    uint64_t revision;
    packet head; /* less its spans */
    store_stamp head_stamp;
} checkpoint_store;

/* Drops whatever is under way, and the bytes. It can be used again. */
void checkpoint_store_abandon(checkpoint_store *self);

bool checkpoint_store_is_busy(const checkpoint_store *self);

/* Each is for a checkpoint store that is not busy, and ends in `finished`. */
void checkpoint_store_load(checkpoint_store *self);

/* Takes the bytes. */
void checkpoint_store_save(checkpoint_store *self, uint32_t epoch, store_stamp stamp,
                           buffer *bytes);

/* Copies what was loaded to another key, as far as one piece holds it. `finished` does not come. */
void checkpoint_store_set_aside(checkpoint_store *self);
