/* An answer to an HTTP request. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/shared_buffer.h"
#include "protocol/reason.h"

/* `{0}` is an empty response. */
typedef struct response {
    unsigned status;
    buffer head; /* whole header lines, less those that response_write_head adds */
    const uint8_t *body;
    size_t body_size;
    shared_buffer *held; /* keeps `body`, unless that is built in */
    bool closes;         /* the connection, even if the client would keep it */
} response;

void response_free(response *self);

/* The caller may then add lines to `head`. An answer that has a body needs one of the two ends. */
void response_begin(response *self, unsigned status);

/* The caller sets `body`, `body_size` and `held`. */
void response_end(response *self, const char *content_type, size_t content_length);

/* The body is a copy of `text`, and is not to be cached. */
void response_end_with_text(response *self, const char *content_type, const char *text);

/* Begins an answer with the reason's status, and its name in a header that any page may read. */
void response_begin_refusal(response *self, reason why);

/* A whole such answer, whose body is the reason in plain text. */
void response_refuse(response *self, reason why);

/* Appends all that goes before the body. `idle_s` is how long the connection will then be kept. */
void response_write_head(const response *self, unsigned idle_s, buffer *out);

/* Sends a refusal, if it goes at once, on a plain socket that is about to be closed. */
void response_send_refusal(int socket, reason why);
