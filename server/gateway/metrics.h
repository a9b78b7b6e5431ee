/* The gateway's figures, in Prometheus's text format. */
#pragma once

#include <stddef.h>

#include "base/buffer.h"
#include "gateway/census.h"
#include "gateway/tally.h"

typedef struct metrics {
    census_totals present;
    unsigned viewer_limit;
    const tally *tallies[1 + GATEWAY_MAX_WORKERS]; /* each worker's, then the acceptor's */
    size_t worker_count;
} metrics;

void metrics_write(const metrics *self, buffer *out);
