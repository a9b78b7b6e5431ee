/* What all the connections to one server share: its addresses, the TLS settings, and the buffers
 * that bytes pass through. One thread uses it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <uv.h>

#include "base/buffer.h"
#include "clients/bot/socket/address.h"
#include "clients/bot/socket/tls.h"

enum { DIALER_READ_BYTES = 64 * 1024, DIALER_RANDOM_BYTES = 4096 };

typedef struct dialer {
    uv_loop_t *loop;
    address server;
    const char *subprotocol;
    SSL_CTX *tls;                 /* NULL for ws:// */
    struct addrinfo *routes;      /* all that the host's name stands for */
    const struct addrinfo *route; /* the one that worked last */
    struct sockaddr_storage *sources;
    size_t source_count;
    size_t dialed;

    /* Each is empty again, or forgotten, before the loop next turns. */
    uint8_t incoming[DIALER_READ_BYTES];
    buffer decrypted, composed, framed, encrypted;

    uint8_t random[DIALER_RANDOM_BYTES];
    size_t random_left;
} dialer;

/* Looks the host up. Returns NULL, having appended why to `problem`, if that or `trust` fails. */
dialer *dialer_create(uv_loop_t *loop, const address *server, const char *subprotocol,
                      const tls_trust *trust, buffer *problem);

/* Once every connection has ended. */
void dialer_destroy(dialer *self);

/* Connections take turns among the local addresses added here, as each address has only so many
 * ports. Returns false if `ip` is no IP address. */
bool dialer_add_source(dialer *self, const char *ip);

/* Prepares for `count` connections at once: raises the descriptor limit and, for a server on
 * Linux's loopback, adds sources. Returns how many connections the descriptors allow. */
size_t dialer_make_room(dialer *self, size_t count);

/* Binds a new socket to the next source, if there are any. Returns 0 or a libuv error. */
int dialer_bind(dialer *self, uv_tcp_t *socket);

/* Unpredictable bytes, as keys and masks must be; valid until the next call. */
const uint8_t *dialer_random(dialer *self, size_t size);
