/* A worker's HTTP: it answers requests, and passes to libwebsockets the handshakes that may join.
 */
#pragma once

#include "gateway/http/http_connection.h"
#include "gateway/http/routes.h"
#include "gateway/net/certificate.h"
#include "gateway/workers/lws_adapter.h"

typedef struct request_handler {
    routes routes;
    certificate *certificate; /* NULL without TLS */
    lws_adapter *lws;
    http_pool pool;
} request_handler;

/* Set the first three fields first. */
void request_handler_init(request_handler *self, uv_loop_t *loop, counters *counts);

/* Takes over a socket that has just been accepted, and its permit. */
void request_handler_add_socket(request_handler *self, int socket, permit held);
