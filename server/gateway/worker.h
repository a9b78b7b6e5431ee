/* A thread with a loop of its own, and its share of the connections. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

#include <uv.h>

#include "gateway/fanout.h"
#include "gateway/library.h"
#include "gateway/pacer.h"
#include "gateway/request.h"
#include "gateway/service.h"
#include "gateway/tally.h"

/* A socket that has been accepted, on its way to a worker. */
typedef struct arrival {
    chain link;
    int socket;
    ticket ticket;
} arrival;

typedef struct worker {
    const service *shared;
    uv_thread_t thread;

    /* For other threads. */
    uv_async_t wake;
    uv_mutex_t lock; /* over the next two */
    chain arrivals;
    bool must_stop;
    atomic_uint connection_count; /* arrivals included */
    tally tally;

    /* The rest is the worker's own. */
    uv_loop_t loop;
    library library;
    feed_port *port;
    chain connections;
    lookup audiences;
    fanout fanout;
    pacer pacer;

    uv_timer_t sweep;
    uint64_t swept_ns, swept_waiting_ns, swept_writing_ns; /* the clocks at the last sweep */
    uint64_t stop_by_ms;                                   /* 0 until it is told to stop */

    /* Scratch space. */
    buffer draft, outgoing;
    request_store texts;
    room_address admitted; /* the room of the handshake that is being answered */
} worker;

/* Create every worker before starting any, and join every one before destroying any. */

/* On failure returns NULL and appends why to `error`. */
worker *worker_create(const service *shared, buffer *error);
void worker_start(worker *self);

/* From any thread. Takes over the socket and the ticket. */
void worker_hand(worker *self, int socket, ticket held);

/* A socket that was handed to it is gone. */
void worker_release(worker *self, ticket *held);

/* Returns at once. Hand it nothing more. */
void worker_stop(worker *self);
void worker_join(worker *self);
void worker_destroy(worker *self);
