/* What JetStream answers to a request. */
#pragma once

#include <stdint.h>

#include "cluster/packet.h"

typedef enum answer_status {
    ANSWER_OK,
    ANSWER_CONFLICT,     /* the key is not at the revision that was expected */
    ANSWER_NO_KEY,       /* nothing is stored under it */
    ANSWER_NO_BUCKET,    /* JetStream has no such bucket */
    ANSWER_NO_RESPONDER, /* nobody listens: no JetStream, no bucket, or no leader for it */
    ANSWER_SILENCE,      /* none came in time, so a write may or may not have happened */
    ANSWER_FAILED,
} answer_status;

typedef struct answer {
    answer_status status;
    uint64_t revision;   /* of what was written or read */
    buffer value;        /* that was read */
    uint64_t max_age_ns; /* of a bucket that was asked about or made */
    char problem[160];   /* for a log, unless the status is ANSWER_OK */
} answer;

/* Any bytes give an answer; nonsense is a failure. Free its `value`. */
answer answer_read(span json);
