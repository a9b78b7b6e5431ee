/* A client's half of WebSocket framing (RFC 6455, section 5), with no I/O. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"

enum { FRAMING_MASK_BYTES = 4, FRAMING_MAX_MESSAGE_BYTES = 16 << 20 };

typedef enum opcode {
    OPCODE_CONTINUATION = 0,
    OPCODE_TEXT = 1,
    OPCODE_BINARY = 2,
    OPCODE_CLOSE = 8,
    OPCODE_PING = 9,
    OPCODE_PONG = 10,
} opcode;

/* What is left over between reads; `{0}` to start. A whole message is handed over where it lies,
 * so a connection that keeps up copies nothing and holds no memory. */
typedef struct framing {
    buffer rest;       /* the beginning of a frame */
    buffer fragments;  /* the beginning of a message */
    opcode fragmented; /* that message's; OPCODE_CONTINUATION when there is none */
} framing;

/* Takes one whole message or control frame. Returns whether to go on to the next. */
typedef bool (*framing_handler)(void *owner, opcode kind, const uint8_t *payload, size_t size);

void framing_free(framing *self);

/* Takes bytes from the server, cut anywhere. Returns NULL, or the rule that they break. */
const char *framing_read(framing *self, const uint8_t *bytes, size_t size, framing_handler handle,
                         void *owner);

/* Appends one masked frame. */
void framing_write(opcode kind, const uint8_t *payload, size_t size,
                   const uint8_t mask[FRAMING_MASK_BYTES], buffer *out);
