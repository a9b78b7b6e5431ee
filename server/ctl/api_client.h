/* One request to the owner's API. libwebsockets makes it, since the daemon has that library anyway,
 * where libcurl would have every daemon load some thirty more. */
#pragma once

#include <stdbool.h>

#include "base/buffer.h"
#include "gateway/net/endpoint.h"

typedef struct api_server {
    endpoint place;
    bool is_secure;
    buffer prefix; /* of its paths, behind a proxy; with no slash at its end */
    buffer token;
} api_server;

/* Reads HOST:PORT, or a URL such as the console's link. That gives the token too, unless `token` is
 * already there. On failure appends why to `error`. Free it either way. */
bool api_server_read(api_server *self, const char *text, buffer *error);
void api_server_free(api_server *self);

typedef struct api_request {
    const char *method, *path;
    const char *body; /* "" for none */
    const char *key;  /* the Idempotency-Key; may be NULL */
} api_request;

/* Waits for the answer, appends its body and returns its status. Returns 0, having appended why to
 * `error`, if none comes. */
unsigned api_client_send(const api_server *to, const api_request *sent, buffer *body,
                         buffer *error);
