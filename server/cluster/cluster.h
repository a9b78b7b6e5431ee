/* The feed's source on many machines, over NATS with JetStream. docs/scaling.md tells how it works.
 *
 *     gateway <-> relay <-- frames ---+                  +-- lease, vault --> the two buckets
 *                       --- batches --+-- NATS --> owner +-- room
 *
 * Every node relays each room in which it has viewers. One node also owns the room, and its own
 * relay hears it just as the others do, only without the trip. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "cluster/dial.h"
#include "room/host.h"

typedef struct cluster_settings {
    dial_settings nats; /* with no `urls`, there is no cluster */
    const char *prefix; /* of every subject and bucket */
    unsigned replicas;  /* of each bucket */
} cluster_settings;

cluster_settings cluster_default_settings(void);

/* Whether they make sense, without touching a socket or a file. Appends what is wrong to `error`,
 * and never a secret. */
bool cluster_check_settings(const cluster_settings *settings, buffer *error);

typedef struct cluster cluster;

/* Attaches itself to `to`, and listens to `scenes` for changes. `rooms` has no store. */
cluster *cluster_create(uv_loop_t *loop, feed *to, catalog *scenes, const host_settings *rooms,
                        const cluster_settings *settings);

/* Waits for the first attempt to reach NATS. False, having logged why, if that found a mistake that
 * waiting will not mend; NATS merely being away is none. */
bool cluster_connect(cluster *self);

/* Hands every room that it owns to the other nodes, and takes no more. Waits a moment for that. */
void cluster_resign(cluster *self);

/* After feed_destroy. The memory goes as the loop runs out. */
void cluster_destroy(cluster *self);

/* In Prometheus's text format. */
void cluster_write_metrics(const cluster *self, buffer *out);
