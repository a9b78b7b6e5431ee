/* What JetStream answers to a request. */
#pragma once

#include <stdint.h>

#include "cluster/nats/packet.h"

typedef enum reply_status {
    REPLY_OK,
    REPLY_CONFLICT,     /* the key is not at the revision that was expected */
    REPLY_NO_KEY,       /* nothing is stored under it */
    REPLY_NO_BUCKET,    /* JetStream has no such bucket */
    REPLY_NO_RESPONDER, /* nobody listens: no JetStream, no bucket, or no leader for it */
    REPLY_TIMED_OUT,    /* none came in time, so a write may or may not have happened */
    REPLY_FAILED,
} reply_status;

typedef struct jetstream_reply {
    reply_status status;
    uint64_t revision;   /* of what was written or read */
    buffer value;        /* that was read */
    uint64_t max_age_ns; /* of a bucket that was asked about or made */
    char problem[160];   /* for a log, unless the status is REPLY_OK */
} jetstream_reply;

/* Any bytes give a reply; nonsense is a failure. Free its `value`. */
jetstream_reply jetstream_reply_read(span json);
