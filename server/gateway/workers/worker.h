/* A thread with a loop of its own, and its share of the connections. */
#pragma once

#include <stdbool.h>

#include "feed/feed.h"
#include "gateway/limits/limiter.h"
#include "gateway/metrics/counters.h"
#include "gateway/net/certificate.h"
#include "gateway/viewers/session.h"

/* All borrowed, and safe to use from any thread. */
typedef struct worker_config {
    const gateway_settings *settings;
    const access_rules *rules;
    feed *rooms;
    limiter *limiter;
    planting_log *plantings;
    certificate *certificate; /* NULL without TLS */
    uv_mutex_t *lws_opening;
    bool writes_directly;
} worker_config;

typedef struct worker worker;

/* Create every worker before starting any, and join every one before destroying any. */

/* On failure returns NULL and appends why to `error`. */
worker *worker_create(const worker_config *config, buffer *error);
void worker_start(worker *self);

/* Only for adding handles, before the worker starts. */
uv_loop_t *worker_loop(worker *self);

/* These three are for the acceptor. The first two take over the socket and the permit: at once, on
 * the worker's own thread, or soon, from another. */
void worker_adopt_socket(worker *self, int socket, permit held);
void worker_queue_socket(worker *self, int socket, permit held);
uint64_t worker_connection_count(const worker *self);

const counters *worker_counters(const worker *self);

/* A visit to every viewer, by all workers at once, each on its own thread. */
typedef struct viewer_round {
    /* Returns why the viewer must be closed, or REASON_NONE. */
    reason (*visit)(struct viewer_round *self, const session *viewer, uint64_t now_ms);
    void (*finish)(struct viewer_round *self); /* once, when all have been visited */
    atomic_uint workers_left;
} viewer_round;

/* Not after worker_stop. A round that has been started is always finished. */
void workers_start_round(worker *const *workers, unsigned count, viewer_round *round);

/* Returns at once. Add no socket afterwards. */
void worker_stop(worker *self);
void worker_join(worker *self);
void worker_destroy(worker *self);
