/* A connected socket on a libuv loop, plain or under TLS. It never waits: a read may find nothing,
 * and what the kernel does not take of a write is kept, and sent as soon as it can be. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

#include <uv.h>

#include "gateway/net/tls_session.h"

/* With this much room no text stays behind in the session, where the loop would not see it. */
enum { TRANSPORT_READ_BYTES = 2 * TLS_RECORD_BYTES };

enum {
    TRANSPORT_ENDED = -1,
    TRANSPORT_NOT_TLS = -2, /* the peer began with plain HTTP, so the transport is now plain */
};

typedef struct transport transport;

/* There may be input, or all that was kept has been sent, or the socket has failed. */
typedef void transport_callback(void *owner);

/* Takes over the socket. With a certificate it speaks TLS, as a server. */
transport *transport_open(uv_loop_t *loop, int socket, certificate *identity);
void transport_set_owner(transport *self, transport_callback *on_ready, void *owner);

/* Drops whatever is unsent. The memory goes when the loop next turns. */
void transport_close(transport *self);

/* The same for a plain one, but returns its socket, still open. */
int transport_release(transport *self);

/* Returns how many bytes came, which may be 0, or one of the two values above. */
ssize_t transport_read(transport *self, char bytes[TRANSPORT_READ_BYTES]);

/* False if the socket has failed. To bound what is kept, do not write while it is blocked. */
bool transport_write(transport *self, const void *bytes, size_t size);
bool transport_is_blocked(const transport *self);

/* Two writes in one system call. */
bool transport_write_both(transport *self, const void *head, size_t head_size, const void *body,
                          size_t body_size);

/* A hint that a write is coming. */
void transport_fetch(const transport *self);

/* Tells the peer that nothing more will come. It must not be blocked. */
void transport_end_output(transport *self);

/* Whether input calls the owner. At first it does not. */
void transport_want_input(transport *self, bool wants);

/* Calls the owner once, in a later turn of the loop, when the socket can take more. */
void transport_call_again(transport *self);

bool transport_is_tls(const transport *self);
int transport_socket(const transport *self);
