/* WebSockets to one server, on libwebsockets' client. An open connection answers pings and has no
 * timer: the library keeps timers in a sorted list, so with thousands one sweep by their owner is
 * far cheaper. One thread uses it all. */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include <openssl/ssl.h>
#include <uv.h>

#include "clients/bot/socket/address.h"
#include "clients/bot/socket/ending.h"

typedef struct connection connection;

/* What the connections to a server share. Set the first group, and zero the rest. */
typedef struct dialer {
    address server;
    const char *subprotocol;    /* the one to insist on, or NULL */
    const char *ca_file;        /* trusted in place of the system's authorities; may be NULL */
    bool insecure;              /* accept any certificate */
    const char *const *sources; /* local IP addresses to take turns among: each has few ports */
    size_t source_count;
    size_t capacity; /* connections at once; dialer_open lowers it to what the descriptors allow */

    struct lws_context *context;
    SSL_CTX *tls;                 /* NULL for ws:// */
    ending tls_failure;           /* of the handshake that has just failed, if one has */
    struct addrinfo *routes;      /* all that the host's name stands for */
    const struct addrinfo *route; /* the one that worked last */
    size_t dialed;
    buffer outgoing;
    STAILQ_HEAD(, connection) finished; /* to be reported, or dialed again, when `reaper` runs */
    uv_idle_t reaper;
} dialer;

/* Looks the host up, and raises the descriptor limit. If it fails it appends why to `problem`.
 * Either way, call dialer_close once every connection has ended. */
bool dialer_open(dialer *self, uv_loop_t *loop, buffer *problem);
void dialer_close(dialer *self);

/* Neither is ever called from inside one of the functions below. */
typedef struct connection_listener {
    /* One whole message, text or binary; borrowed. */
    void (*message)(void *owner, const uint8_t *bytes, size_t size);

    /* The last call, and always made. The connection is gone. */
    void (*ended)(void *owner, const ending *why);
} connection_listener;

/* `target` is the path and query to ask for. A `narrow` connection has a receive buffer so small
 * that the server soon feels a stall. */
connection *connection_open(dialer *via, const char *target, bool narrow,
                            const connection_listener *listener, void *owner);

/* Sends one binary message, once the first has arrived. Does nothing once it is closing. */
void connection_send(connection *self, const uint8_t *bytes, size_t size);

/* Stops or resumes reading. */
void connection_stall(connection *self, bool stalled);

/* Begins the closing handshake. No more messages are reported. */
void connection_close(connection *self);

/* Ends it now. The first reason given is the one reported. */
void connection_end(connection *self, ending why);
