/* One socket, from the moment that a worker adopts it until it is gone. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gateway/census.h"
#include "gateway/chain.h"
#include "gateway/response.h"
#include "gateway/seat.h"

typedef enum connection_phase {
    PHASE_ASKING,    /* its request has not all come */
    PHASE_ANSWERING, /* `reply` is an HTTP answer on its way out */
    PHASE_VIEWING,   /* it has `seat` */
    PHASE_CLOSING,   /* `reply` is a Close frame, unless that has gone; nothing may follow it */
} connection_phase;

struct lws;

typedef struct connection {
    struct lws *socket;
    struct worker *worker;
    connection_phase phase;
    bool is_blocked;   /* a viewer with something owed that could not be written */
    uint64_t since_ms; /* when the phase began, an answer last moved, or it became blocked */
    union {
        seat seat;
        response reply;
    };
    chain link; /* in the worker's connections */
    ticket ticket;
} connection;

/* Takes over the socket and the ticket. */
void connection_adopt(struct worker *owner, int socket, ticket held);

/* The library has finished with the socket. */
void connection_free(connection *self);

void connection_enter(connection *self, connection_phase phase);

/* Writes what a viewer is owed, or its Close: now if that is safe, else when the library allows. */
void connection_flush(connection *self);

/* The same, from the library's writable callback. */
void connection_writable(connection *self);

/* Hands bytes to the library, which keeps what the kernel does not take. False if the socket has
 * failed; the library then closes it. */
bool connection_write(connection *self, const uint8_t *bytes, size_t size);

/* Takes a viewer out of its room, and counts why. Sends nothing. Does nothing to a non-viewer. */
void connection_unseat(connection *self, reason why);

/* The same, and begins the closing handshake. `detail` is our own text, or NULL. */
void connection_close(connection *self, reason why, const char *detail);

/* Ends it with no ceremony. May free it; never call it from a callback of the library. */
void connection_evict(connection *self);

/* Applies the time limits. May free it. */
void connection_sweep(connection *self, uint64_t now_ms);
