/* HTTP/1.1 on one connection, for every listener. Requests are read and answered one at a time, and
 * nothing is read while an answer is owed or on its way. So pipelining costs no memory, and answers
 * go in order. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/queue.h>

#include <uv.h>

#include "gateway/http/request.h"
#include "gateway/http/response.h"
#include "gateway/metrics/counters.h"
#include "gateway/net/transport.h"

typedef struct http_connection http_connection;

/* Must answer exactly once, now or later on the same loop, with http_connection_respond or
 * http_connection_hand_over. `req` lasts until then. It is called for a faulty request too. */
typedef void http_handler(void *context, http_connection *client, const request *req);

/* The connections of one listener on one loop, and what they share. */
typedef struct http_pool {
    uv_loop_t *loop;
    counters *counters;
    http_handler *handle;
    void (*on_closed)(void *context, void *data); /* but not after a hand-over; may be NULL */
    void *context;
    size_t most_body_bytes;
    unsigned request_s; /* to send a request, with TLS's handshake for the first */
    unsigned stall_s;   /* to take the next piece of an answer */

    TAILQ_HEAD(, http_connection) connections; /* the one that has been quiet longest is first */
    unsigned count;
} http_pool;

/* Set all but the last two fields first. */
void http_pool_init(http_pool *self);

/* Call about twice a second, while there are connections. */
void http_pool_check_timeouts(http_pool *self);

/* Closes the quietest connection that is owed no answer. False if there is none. */
bool http_pool_make_room(http_pool *self);

/* Closes those that are waiting for a request, and lets the others finish their answers. */
void http_pool_drain(http_pool *self);

/* Answers that are still owed must still be given, and go nowhere. The pool may be freed before. */
void http_pool_close(http_pool *self);

/* Takes over `stream`, and reads what has come, so the pool's callbacks may be called at once. */
void http_connection_open(http_pool *pool, transport *stream, void *data);
void *http_connection_data(const http_connection *self);
bool http_connection_is_tls(const http_connection *self);

/* Empties `reply`. For HEAD the body is left out. The connection may be freed. */
void http_connection_respond(http_connection *self, response *reply);

/* Ends HTTP. Returns the transport, and appends to `unread` what has come after the request. */
transport *http_connection_hand_over(http_connection *self, buffer *unread);
