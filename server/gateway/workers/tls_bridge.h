/* Joins a TLS connection to libwebsockets, which cannot take over a session that it did not begin.
 * The library is given one end of a socket pair, and sees a plain WebSocket:
 *
 *     viewer <== TLS ==> bridge <-- pair --> libwebsockets
 *                          ^
 *                          frames, written straight to TLS
 *
 * So only inputs, and the library's own few small replies, go through the pair. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include <uv.h>

#include "gateway/net/transport.h"

typedef struct tls_bridge {
    transport *outer; /* to the viewer */
    transport *inner; /* our end of the pair */
    bool was_blocked, has_ended;
    transport_callback *on_unblocked;
    void *owner;
} tls_bridge;

/* Takes over `outer` and `inner_socket`. When the viewer goes, the pair's other end is told. */
tls_bridge *tls_bridge_open(uv_loop_t *loop, transport *outer, int inner_socket,
                            transport_callback *on_unblocked, void *owner);

/* Passes on the library's last words first. */
void tls_bridge_close(tls_bridge *self);

/* Passes on now whatever the library has written, so that our next write follows it. */
void tls_bridge_flush(tls_bridge *self);

/* For whole frames. False if the connection has failed. */
bool tls_bridge_write(tls_bridge *self, const void *bytes, size_t size);
