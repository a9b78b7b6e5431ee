/* One worker's libwebsockets context. It passes the library's events to the request handler and
 * the fan-out. */
#pragma once

#include <stdbool.h>

#include "gateway/net/certificate.h"
#include "gateway/workers/fanout.h"
#include "gateway/workers/request_handler.h"

typedef struct lws_adapter {
    request_handler *requests;
    fanout *fanout;
    certificate *certificate; /* NULL without TLS */

    struct lws_context *context;
    struct lws_vhost *host;
    SSL_CTX *unused_client;
    room_address admitted; /* the room of the handshake that is being answered */
} lws_adapter;

/* Set the first three fields first. libwebsockets has unguarded globals, so make these two calls
 * while no worker is running. */
bool lws_adapter_open(lws_adapter *self, uv_loop_t *loop, unsigned handshake_s, buffer *error);
void lws_adapter_close(lws_adapter *self, uv_loop_t *loop);

/* Whether `version`, such as "4.1.6", is one whose source is known to allow the direct write. */
bool lws_adapter_allows_direct_write(const char *version);

const char *lws_adapter_version(void);
