/* Keeps this node's viewer ids apart from every other's. A node takes them in blocks, by
 * compare-and-swap on one counter. While it cannot, it starts at random in a range that no block
 * comes from. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/bucket.h"
#include "feed/source.h"

typedef struct numbers {
    feed *feed;
    const bucket *bucket;
    uint64_t node;

    call call;
    uint64_t wanted_block;
    bool has_block;
    uint32_t first; /* of the ids being given out */
} numbers;

/* It must not be moved afterwards. */
void numbers_init(numbers *self, feed *to, const bucket *in, uint64_t node);
void numbers_free(numbers *self);

/* Call several times a second. */
void numbers_tend(numbers *self, bool can_ask);
