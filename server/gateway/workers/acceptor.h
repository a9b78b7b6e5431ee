/* The thread that takes new connections, and hands each to the worker that has fewest. */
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

    uv_thread_t thread;
    int stop_pipe[2];
    int spare; /* a descriptor to give up when there are none, so as to accept and refuse */
    counters counters;
} acceptor;

/* Set the first five fields first. On failure appends why to `error`. */
bool acceptor_start(acceptor *self, buffer *error);
void acceptor_stop(acceptor *self);
