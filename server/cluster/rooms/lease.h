/* The right to step one room: a key that expires unless its holder keeps writing it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/bucket.h"

enum { LEASE_MS = 2500 };

typedef struct lease {
    const bucket *bucket;
    const char *key;
    uint64_t node;
    void (*changed)(void *context); /* after each reply */
    void *context;

    nats_request request;
    bool is_releasing;
    uint64_t revision; /* of our last write; 0 if the key is not ours */
    uint64_t sent_ns;
    uint64_t held_until_ns;
    uint64_t next_write_ns;
} lease;

/* `key` is borrowed. It must not be moved afterwards. */
void lease_init(lease *self, const bucket *in, const char *key, uint64_t node,
                void (*changed)(void *context), void *context);
void lease_free(lease *self);

/* Whether nobody else can have it, now or for a little while. Ask just before acting on it. */
bool lease_is_held(const lease *self);
bool lease_is_busy(const lease *self);

/* Renews it if it is ours, or else tries to take it. Call it often: it keeps its own pace. */
void lease_acquire(lease *self);

/* Lets the next try come at once. */
void lease_skip_wait(lease *self);

/* Each gives it up, and is only for one that is held and not busy. The first frees the key. The
 * second leaves it standing, and returns the revision with which another node can take it over. */
void lease_release(lease *self);
uint64_t lease_give_away(lease *self);

/* Renews, at once and in this node's name, a key that was given away. */
void lease_take_over(lease *self, uint64_t revision);
