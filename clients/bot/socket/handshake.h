/* A client's half of the opening handshake (RFC 6455, section 4), with no I/O. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "clients/bot/socket/address.h"
#include "clients/bot/socket/ending.h"

enum { HANDSHAKE_NONCE_BYTES = 16 };

typedef struct handshake {
    uint8_t nonce[HANDSHAKE_NONCE_BYTES]; /* random; the caller fills it */
    const char *subprotocol;              /* the one to insist on, or NULL */
    buffer answer;                        /* all that has come so far; the caller frees it */
    size_t head_size;                     /* once accepted: frames begin here in `answer` */
} handshake;

typedef enum handshake_status {
    HANDSHAKE_INCOMPLETE,
    HANDSHAKE_ACCEPTED,
    HANDSHAKE_ENDED,
} handshake_status;

void handshake_write(const handshake *self, const address *server, const char *target, buffer *out);

/* Appends the Sec-WebSocket-Accept that answers a Sec-WebSocket-Key. */
void handshake_write_accept(const char *key, size_t key_size, buffer *out);

/* Takes more of the answer. Fills `why` when it returns HANDSHAKE_ENDED. */
handshake_status handshake_read(handshake *self, const uint8_t *bytes, size_t size, ending *why);
