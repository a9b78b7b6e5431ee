/* The thread that takes new connections, and hands each to the worker that has fewest. */
#pragma once

#include <stdbool.h>

#include <uv.h>

#include "gateway/service.h"
#include "gateway/tally.h"

struct worker;

typedef struct acceptor {
    const service *shared;
    struct worker *const *workers;
    unsigned worker_count;
    int listener; /* borrowed */

    uv_thread_t thread;
    int stop_pipe[2];
    int spare; /* a descriptor to give up when there are none, so as to accept and refuse */
    tally tally;
} acceptor;

/* Set the first four fields first. On failure appends why to `error`. */
bool acceptor_start(acceptor *self, buffer *error);
void acceptor_stop(acceptor *self);
