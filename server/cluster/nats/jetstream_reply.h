/* What JetStream answers to a request. */
#pragma once

#include <stdint.h>

#include "cluster/nats/packet.h"

enum { SUBJECT_SIZE = 384, TIME_TEXT_SIZE = 40 };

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
    uint64_t revision;          /* of what was written or read */
    buffer value;               /* that was read; or the JSON of a bucket's configuration */
    char subject[SUBJECT_SIZE]; /* under which it was read */
    char time[TIME_TEXT_SIZE];  /* when that was stored, in RFC 3339 */
    uint64_t value_count;       /* in a bucket that was asked about, */
    uint64_t match_count;       /* and of its keys that match the filter */
    uint64_t max_age_ns;        /* of a bucket that was asked about or made */
    char problem[160];          /* for a log, unless the status is REPLY_OK */
} jetstream_reply;

/* Any bytes give a reply; nonsense is a failure. Free its `value`. */
jetstream_reply jetstream_reply_read(span json);
