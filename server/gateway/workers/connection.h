/* One socket in libwebsockets' hands, from the moment that a worker adopts it until it is gone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <libwebsockets.h>
#include <uv.h>

#include "gateway/http/response.h"
#include "gateway/limits/limiter.h"
#include "gateway/viewers/session.h"

typedef enum connection_phase {
    PHASE_REQUEST,  /* its request has not all come */
    PHASE_RESPONSE, /* `reply` is an HTTP response on its way out */
    PHASE_VIEWING,  /* it has `session` */
    PHASE_CLOSING,  /* `reply` is a Close frame, unless that has gone; nothing may follow it */
} connection_phase;

typedef TAILQ_HEAD(connection_list, connection) connection_list;

/* One worker's connections, and what they share. */
typedef struct connection_set {
    uv_loop_t *loop;
    counters *counters;
    limiter *limiter;
    bool is_tls, writes_directly;
    connection_list all;
} connection_set;

typedef struct connection {
    struct lws *socket;
    connection_set *set;
    uint64_t since_ms; /* when the phase began, a response last moved, or it became blocked */
    uint8_t phase;     /* a connection_phase */
    bool is_blocked;   /* a viewer with output that could not be written */

    /* A viewer's place in the fan-out. */
    uint8_t queue;
    uint32_t topic_index;
    TAILQ_ENTRY(connection) queue_link;
    uint64_t turn_ms;

    union {
        session session;
        response reply;
    };
    TAILQ_ENTRY(connection) set_link;
    permit permit;
} connection;

/* Takes over the socket and the permit. */
void connection_adopt(connection_set *set, struct lws_vhost *host, int socket, permit held);

/* libwebsockets has finished with the socket. It must not be viewing. */
void connection_free(connection *self);

void connection_enter_phase(connection *self, connection_phase phase);
void connection_limit_send_buffer(const connection *self, int bytes);

/* Whether a WebSocket may be written to now. If not, its writable callback will come. */
bool connection_request_write(connection *self);

/* Hands bytes to libwebsockets, which keeps what the kernel does not take. False if the socket has
 * failed; libwebsockets then closes it. */
bool connection_write(connection *self, const uint8_t *bytes, size_t size);

/* Closes it at once. May free it; never call it from a callback of libwebsockets. */
void connection_evict(connection *self);

/* Applies the time limits of every phase but viewing. May free it. */
void connection_check_timeouts(connection *self, const gateway_limits *limits, uint64_t now_ms);
