/* One WebSocket to a dialer's server. It answers pings, and has no timer: with thousands of them,
 * one sweep by their owner is far cheaper. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clients/bot/socket/dialer.h"
#include "clients/bot/socket/ending.h"

typedef struct connection connection;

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

/* Sends one binary message, once the first has arrived. Does nothing on the way out. */
void connection_send(connection *self, const uint8_t *bytes, size_t size);

/* Stops or resumes reading. */
void connection_stall(connection *self, bool stalled);

/* Begins the closing handshake. No more messages are reported. */
void connection_close(connection *self);

/* Ends it now. The first reason given is the one reported. */
void connection_end(connection *self, ending why);
