/* What one thread has counted. Only that thread writes it; any may read it. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

#include "protocol/reason.h"

/* Bucket i of the fan-out times ends at FANOUT_FIRST_BUCKET_NS << i; the last has no end. */
enum { FANOUT_BUCKETS = 13, FANOUT_FIRST_BUCKET_NS = 250 * 1000 };

typedef atomic_uint_least64_t counter;

typedef struct counters {
    counter accepted, answered, joined;
    counter released; /* connections that are gone */
    counter frames, writes, bytes_sent;
    counter messages, bytes_received;
    counter resyncs;
    counter closes[REASON_COUNT];
    counter refusals[REASON_COUNT];
    counter fanouts[FANOUT_BUCKETS];
    counter fanout_ns;
    counter busy_ns;

    /* These go down as well as up. */
    counter pace, paced_viewers, hidden_viewers;
} counters;

static inline uint64_t counter_read(const counter *self) {
    return atomic_load_explicit(self, memory_order_relaxed);
}

static inline void counter_set(counter *self, uint64_t value) {
    atomic_store_explicit(self, value, memory_order_relaxed);
}

/* With one writer, this needs no locked instruction. */
static inline void counter_add(counter *self, int64_t change) {
    counter_set(self, counter_read(self) + (uint64_t)change);
}
