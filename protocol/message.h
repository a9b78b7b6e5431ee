/* What the server sends, other than frames. protocol/README.md is the standard. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "protocol/layout.h"

#define SUBPROTOCOL_BINARY "meadow.v1"
#define SUBPROTOCOL_JSON "meadow.v1.json"

enum { PROTOCOL_VERSION = 1, STEPS_PER_SECOND = 60 };

/* The first byte of each binary message from the server. */
typedef enum message_type {
    MESSAGE_HELLO = 1, /* followed by the JSON form */
    MESSAGE_KEYFRAME = 2,
    MESSAGE_DELTA = 3,
    MESSAGE_CHECKED_DELTA = 4,
    MESSAGE_PONG = 5,
    MESSAGE_PACE = 6,
} message_type;

typedef enum message_form { FORM_BINARY, FORM_JSON } message_form;

/* What a decoder needs from a `hello`. */
typedef struct hello {
    uint32_t viewer; /* 0 in a room's own hello, before a gateway has addressed it */
    uint32_t epoch;
    unsigned rate; /* frames a second; divides STEPS_PER_SECOND */
    layout layout; /* the caller's to free */
} hello;

/* Writes the part of `hello` that all of a room's viewers share, as a JSON object.
 * `scene_address` is relative to the server's root; `geography` is JSON, or NULL. */
void hello_write(uint32_t epoch, unsigned rate, const char *scene_address, const char *geography,
                 const layout *fields, buffer *out);

/* Writes one viewer's message, given what hello_write wrote. `home` may be NULL. */
void hello_address(const uint8_t *shared, size_t size, uint32_t viewer, const char *home,
                   message_form form, buffer *out);

/* Reads the JSON of either kind of hello. Returns NULL, or what is wrong with it. */
const char *hello_read(hello *self, const uint8_t *json, size_t size);

typedef struct pong {
    double t_ms;   /* the ping's own */
    double time_s; /* the room's clock */
    uint32_t epoch;
} pong;

void pong_write(const pong *self, message_form form, buffer *out);
bool pong_read(pong *self, const uint8_t *message, size_t size);

/* Tells a viewer that its frames now come `frames` at a time. */
void pace_write(unsigned frames, message_form form, buffer *out);
