/* An HTTP answer, after which the connection closes: a page needs few files, and a connection kept
 * for more would hold a descriptor that a viewer could use. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/shared_buffer.h"
#include "protocol/reason.h"

/* `{0}` is an empty response. */
typedef struct response {
    buffer head;         /* with the body too, if that was made for this request */
    const uint8_t *body; /* what is left to send of a body that many share */
    size_t body_size;
    shared_buffer *held; /* keeps `body`, unless that is built in */
} response;

void response_free(response *self);

/* Starts the head. The caller may add whole header lines to it before one of the ends. */
void response_begin(response *self, unsigned status);
void response_end(response *self, const char *content_type, size_t content_length);
void response_end_with_text(response *self, const char *content_type, const char *text);

/* A whole answer that names the reason, in a header and at the start of the body. */
void response_refuse(response *self, reason why);

/* Sends that answer, if it goes at once, on a plain socket that is about to be closed. */
void response_send_refusal(int socket, reason why);

/* For HEAD. */
void response_drop_body(response *self);
