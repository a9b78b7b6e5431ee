/* Whether this node can work with the others: it makes sure of the two buckets, and then writes to
 * one of them every second. It tells the log and /healthz when that changes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "cluster/bucket.h"
#include "feed/source.h"

typedef enum pulse_state {
    PULSE_STARTING,
    PULSE_GOOD,
    PULSE_DEGRADED,
} pulse_state;

typedef struct pulse {
    feed *feed;
    const bucket *leases, *checkpoints;
    uint64_t node;
    const logger *log;

    pulse_state state;
    uint64_t recovered_ns; /* when an outage last ended; 0 if there has been none */
    uint64_t outages;
    bool is_rejected; /* by the last attempt to connect */

    call call;
    const bucket *unsure_of; /* the next to make sure of; NULL when both are there */
    uint64_t next_ns;
    buffer server;  /* its label, while there is a connection */
    buffer problem; /* the last that was logged */
} pulse;

/* Fill in the first five members first. It must not be moved afterwards. */
void pulse_init(pulse *self);
void pulse_free(pulse *self);

void pulse_hear_connection(pulse *self, report_type what, const char *text);

/* Something failed that a missing bucket would explain. */
void pulse_doubt(pulse *self);

/* Call several times a second. */
void pulse_tend(pulse *self);
