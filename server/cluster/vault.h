/* One room's checkpoint in the bucket. Its head is written by compare-and-swap, so an owner that
 * has been replaced finds that out instead of overwriting its successor. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/bucket.h"

typedef enum vault_outcome {
    VAULT_LOADED,  /* `bytes` holds the checkpoint; they are empty if there is none */
    VAULT_DAMAGED, /* what is stored is no checkpoint of ours */
    VAULT_SAVED,
    VAULT_OUTRANKED, /* not saved: what is stored is a later owner's */
    VAULT_FAILED,
} vault_outcome;

typedef enum vault_task { VAULT_LOAD, VAULT_SAVE } vault_task;

typedef struct vault {
    const bucket *bucket;
    const char *key;
    uint64_t node;
    void (*finished)(void *context, vault_outcome outcome, const char *problem);
    void *context;

    call call;
    vault_task task;
    buffer bytes; /* being loaded or saved */
    size_t offset;
    uint32_t epoch; /* being saved */
    unsigned tries;

    /* The head, as last seen. After a write whose fate is unknown it must be read again. */
    bool is_head_known;
    uint64_t revision;
    packet head; /* less its spans */
} vault;

/* `key` is borrowed. It must not be moved afterwards. */
void vault_init(vault *self, const bucket *in, const char *key, uint64_t node,
                void (*finished)(void *context, vault_outcome outcome, const char *problem),
                void *context);

/* Drops whatever is under way, and the bytes. It can be used again. */
void vault_abandon(vault *self);

bool vault_is_busy(const vault *self);

/* Each is for a vault that is not busy, and ends in `finished`. */
void vault_load(vault *self);

/* Takes the bytes. */
void vault_save(vault *self, uint32_t epoch, buffer *bytes);

/* Copies what was loaded to another key, as far as one piece holds it. `finished` does not come. */
void vault_set_aside(vault *self);
