/* A small HTTP server on a libuv loop: one request for each connection, parsed by http-parser. */
#pragma once

#include <uv.h>

#include "gateway/http/request.h"
#include "gateway/http/response.h"

typedef struct http_server http_server;

/* Fills an empty response, with the body in its `head`. It sees only GET and HEAD, and of those
 * only the method and the path, which is not percent-decoded. */
typedef void http_handler(void *context, const request *req, response *out);

/* Takes over `listener`. */
http_server *http_server_open(uv_loop_t *loop, int listener, http_handler *handler, void *context);

/* The handler is not called again. The memory goes when the loop next turns. */
void http_server_close(http_server *self);
