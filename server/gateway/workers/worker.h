/* A thread with a loop of its own, and its share of the connections. */
#pragma once

#include <stdbool.h>

#include "feed/feed.h"
#include "gateway/limits/limiter.h"
#include "gateway/metrics/counters.h"
#include "gateway/net/certificate.h"

/* All borrowed, and safe to use from any thread. */
typedef struct worker_config {
    const gateway_settings *settings;
    const access_rules *rules;
    feed *rooms;
    limiter *limiter;
    certificate *certificate; /* NULL without TLS */
    bool writes_directly;
} worker_config;

typedef struct worker worker;

/* Create every worker before starting any, and join every one before destroying any. */

/* On failure returns NULL and appends why to `error`. */
worker *worker_create(const worker_config *config, buffer *error);
void worker_start(worker *self);

/* These two are for the acceptor's thread. The first takes over the socket and the permit. */
void worker_add_socket(worker *self, int socket, permit held);
uint64_t worker_connection_count(const worker *self);

const counters *worker_counters(const worker *self);

/* Returns at once. Add no socket afterwards. */
void worker_stop(worker *self);
void worker_join(worker *self);
void worker_destroy(worker *self);
