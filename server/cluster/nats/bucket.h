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
    uint64_t max_age_ms;
    int64_t most_values; /* the oldest go first; -1 for no limit */
    unsigned replicas;
} bucket;

/* Each answers with the bucket's `max_age_ns`. */
void bucket_inspect(const bucket *self, nats_request *request);
void bucket_create(const bucket *self, nats_request *request);

void bucket_get(const bucket *self, nats_request *request, const char *key);

/* With `expected_revision` it is a compare-and-swap; a key that is not there is at revision 0. */
void bucket_put(const bucket *self, nats_request *request, const char *key, span value,
                const uint64_t *expected_revision);
void bucket_put_packet(const bucket *self, nats_request *request, const char *key,
                       const packet *value, const uint64_t *expected_revision);

/* Takes the key back to revision 0, unless it has been written since `revision`. */
void bucket_erase(const bucket *self, nats_request *request, const char *key, uint64_t revision);
