/* One WebSocket in libwebsockets' hands, from its handshake until it is gone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/queue.h>

#include <libwebsockets.h>
#include <uv.h>

#include "gateway/limits/limiter.h"
#include "gateway/viewers/session.h"
#include "gateway/workers/tls_bridge.h"

typedef enum connection_phase {
    PHASE_JOINING, /* the library has yet to answer its handshake */
    PHASE_VIEWING, /* it has `session` */
    PHASE_CLOSING, /* it has `close_frame`, unless that has gone; nothing may follow it */
} connection_phase;

typedef TAILQ_HEAD(connection_list, connection) connection_list;

/* One worker's connections, and what they share. */
typedef struct connection_set {
    uv_loop_t *loop;
    counters *counters;
    limiter *limiter;
    bool writes_directly;
    connection_list all;
} connection_set;

typedef struct connection {
    struct lws *socket;
    tls_bridge *bridge; /* NULL without TLS */
    connection_set *set;
    uint8_t phase;   /* a connection_phase */
    bool is_blocked; /* it has output that could not be written */

    /* A viewer's place in the fan-out. */
    uint8_t queue;
    uint32_t topic_index;
    TAILQ_ENTRY(connection) queue_link;
    uint64_t turn_ms;

    union {
        session session;
        buffer close_frame;
    };
    uint64_t since_ms; /* when the phase began, or it became blocked */
    TAILQ_ENTRY(connection) set_link;
    permit permit;
} connection;

/* Takes over the permit and `stream`, and under TLS the pair. Sets the socket to give the library.
 */
connection *connection_create(connection_set *set, permit held, transport *stream,
                              const int pair[2], int *library_socket);

/* libwebsockets has answered the handshake. */
void connection_attach(connection *self, struct lws *socket);

/* libwebsockets has finished with the socket. It must not be viewing. */
void connection_free(connection *self);

void connection_enter_phase(connection *self, connection_phase phase);
void connection_limit_send_buffer(const connection *self, int bytes);

/* Hints that a write is coming: the first a little before the second. */
static inline void connection_fetch_socket(const connection *self) {
    __builtin_prefetch(self->bridge ? (const void *)self->bridge : self->socket);
}

static inline void connection_fetch_stream(const connection *self) {
    if (self->bridge) {
        transport_fetch(self->bridge->outer);
    }
}

/* Whether it may be written to now. If not, its writable callback will come. */
bool connection_request_write(connection *self);

/* In that callback, whether it is really so. If not, the callback will come again. */
bool connection_is_writable(const connection *self);

/* What the kernel does not take is kept. False if the socket has failed; it is then closed soon. */
bool connection_write(connection *self, const uint8_t *bytes, size_t size);

/* Drops one that is closing, if its time is up. May free it; never call it from a callback of
 * libwebsockets. */
void connection_check_closing(connection *self, uint64_t now_ms);
