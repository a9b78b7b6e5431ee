/* Whether this node can work with the others: it makes sure of the two buckets, and then writes to
 * one of them every second. It tells the log and /healthz when that changes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/nats/bucket.h"
#include "feed/feed.h"

typedef enum health_check_state {
    HEALTH_CHECK_STARTING,
    HEALTH_CHECK_GOOD,
    HEALTH_CHECK_DEGRADED,
} health_check_state;

/* Start with the first five members, and `request.context` pointing to the whole. */
typedef struct health_check {
    feed *feed;
    const bucket *leases, *checkpoints;
    uint64_t node;
    const logger *log;

    health_check_state state;
    uint64_t recovered_ns; /* when an outage last ended; 0 if there has been none */
    uint64_t outages;
    bool is_rejected; /* by the last attempt to connect */

    nats_request request;
    const bucket *bucket_to_check; /* NULL when both are there */
    uint64_t next_ns;
    buffer server;  /* its label, while there is a connection */
    buffer problem; /* the last that was logged */
} health_check;

void health_check_free(health_check *self);

void health_check_receive_connection(health_check *self, nats_event_type what, const char *text);

/* Something failed that a missing bucket would explain. */
void health_check_recheck_buckets(health_check *self);

/* Call several times a second. */
void health_check_update(health_check *self);
