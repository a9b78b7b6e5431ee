/* The gateway's figures, in Prometheus's text format. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"
#include "gateway/limits/limiter.h"
#include "gateway/metrics/counters.h"

typedef struct metrics {
    limiter_totals connections;
    unsigned viewer_limit;
    const counters *threads[1 + GATEWAY_MAX_WORKERS]; /* each worker's, then the acceptor's */
    size_t worker_count;
} metrics;

void metrics_write(const metrics *self, buffer *out);
