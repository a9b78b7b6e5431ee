/* Keeps this node's viewer ids apart from every other's. A node takes them in blocks, by
 * compare-and-swap on one counter. While it cannot, it starts at random in a range that no block
 * comes from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/bucket.h"
#include "feed/feed.h"

typedef struct viewer_ids {
    feed *feed;
    const bucket *bucket;
    uint64_t node;

    nats_request request;
    uint64_t wanted_block;
    bool has_block;
    uint32_t first; /* of the ids being given out */
} viewer_ids;

/* It must not be moved afterwards. */
void viewer_ids_init(viewer_ids *self, feed *to, const bucket *in, uint64_t node);
void viewer_ids_free(viewer_ids *self);

/* Call several times a second. */
void viewer_ids_update(viewer_ids *self, bool can_ask);
