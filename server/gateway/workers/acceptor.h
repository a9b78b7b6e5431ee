/* Takes new connections, and hands each to the worker that has fewest. It runs on the first
 * worker's loop: a thread of its own would cost every connection two more wake-ups. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "gateway/workers/worker.h"

typedef struct acceptor {
    limiter *limiter;
    bool is_tls;
    worker *const *workers;
    unsigned worker_count;
    int listener; /* borrowed */

    uv_poll_t arrivals;
    uv_timer_t rest;
    uv_async_t stop;
    uv_sem_t stopped;
    int spare; /* a descriptor to give up when there are none, so as to accept and refuse */
    counters counters;
} acceptor;

/* Set the first five fields first, and call it before the workers start. */
void acceptor_start(acceptor *self);

/* Call it while they run. It returns when the listener is free, but `self` must outlast them. */
void acceptor_stop(acceptor *self);
