/* The feed's source on many machines, over NATS with JetStream. docs/internals/cluster.md tells how
 * it works.
 *
 *     gateway <-> relay <-- frames ---+                  +-- lease, checkpoint --> two buckets
 *                       --- batches --+-- NATS --> owner +-- room
 *
 * Every node relays each room in which it has viewers. One node also owns the room, and its own
 * relay gets the same packets as the others, without the trip through NATS.
 *
 * Each folder uses only those below it:
 *     control/  an owner's commands, on their way to a room or to every node
 *     rooms/    one room on this node: its relay, and its owner with the lease and the checkpoint;
 *               and moving rooms between nodes
 *     viewers/  how each node's viewers become known to the owner
 *     node/     what the node's rooms share: its health, peers, viewer ids, weather and scenes
 *     nats/     the connection, the buckets and the packets */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "cluster/cluster_settings.h"
#include "room/room.h"

typedef struct cluster cluster;

/* Attaches itself to `to`, and listens to `scenes` for changes. */
cluster *cluster_create(uv_loop_t *loop, feed *to, scene_registry *scenes,
                        const room_settings *rooms, const cluster_settings *settings);

/* Waits for the first attempt to reach NATS. False, having logged why, if that found a mistake that
 * waiting will not mend; NATS merely being away is none. */
bool cluster_connect(cluster *self);

/* Hands every room that it owns to the other nodes, and takes no more. Waits a moment for that. */
void cluster_resign(cluster *self);

/* After feed_destroy. False if NATS refused a room's last checkpoint, or if something that must not
 * be lost was never stored. The memory goes as the loop runs out. */
bool cluster_destroy(cluster *self);

/* In Prometheus's text format. */
void cluster_write_metrics(const cluster *self, buffer *out);
