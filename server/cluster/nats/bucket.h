/* A JetStream key-value bucket. The library's own calls for these each wait for their reply, and a
 * thousand leases cannot be renewed one after another; so we send the same requests ourselves. */
#pragma once

#include <stdint.h>

#include "cluster/nats/nats_client.h"

enum { BUCKET_NAME_SIZE = 64 };

typedef struct bucket {
    nats_client *nats;
    char name[BUCKET_NAME_SIZE];

    /* For whoever comes first, and makes it. */
    bool is_on_disk;
    uint64_t max_age_ms; /* 0 for no limit */
    unsigned replicas;
} bucket;

/* Each answers with the bucket's `max_age_ns`. */
void bucket_inspect(const bucket *self, nats_request *request);
void bucket_create(const bucket *self, nats_request *request);

/* Stops NATS from dropping values for their age or number. `config` is what inspecting gave. */
void bucket_lift_limits(const bucket *self, nats_request *request, const buffer *config);

/* `filter` is a key with wildcards. The first answers with the counts alone, and the second, which
 * is for a raw request, with the first 100,000 subjects as the keys of `state.subjects`. */
void bucket_count(const bucket *self, nats_request *request, const char *filter);
void bucket_list(const bucket *self, nats_request *request, const char *filter);

/* The key that one of its subjects stands for; empty if it is none of its subjects. */
const char *bucket_key_of(const bucket *self, const char *subject);

void bucket_get(const bucket *self, nats_request *request, const char *key);

/* The oldest value, of any key, whose revision is `revision` or later. */
void bucket_get_next(const bucket *self, nats_request *request, uint64_t revision);

/* With `expected_revision` it is a compare-and-swap; a key that is not there is at revision 0. */
void bucket_put(const bucket *self, nats_request *request, const char *key, span value,
                const uint64_t *expected_revision);
void bucket_put_packet(const bucket *self, nats_request *request, const char *key,
                       const packet *value, const uint64_t *expected_revision);

/* Takes the key, or all that match, back to revision 0, unless written since `revision`. */
void bucket_erase(const bucket *self, nats_request *request, const char *key, uint64_t revision);
