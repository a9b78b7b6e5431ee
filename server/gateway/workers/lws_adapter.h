/* One worker's libwebsockets context. It takes the connections that may become WebSockets, and
 * passes the library's events to the fan-out. */
#pragma once

#include <stdbool.h>

#include "gateway/net/transport.h"
#include "gateway/workers/fanout.h"

/* A request to join that has been read and admitted. */
typedef struct handshake {
    const char *key;
    bool names_subprotocol;
    room_address room;
    permit permit;
    transport *stream;
    int pair[2];   /* for the bridge, if `stream` is under TLS */
    buffer unread; /* what came after the request */
} handshake;

typedef struct lws_adapter {
    connection_set *connections;
    fanout *fanout;

    struct lws_context *context;
    struct lws_vhost *host;
    connection *joining; /* during an adoption, until the library has answered */
    const room_address *joining_room;
} lws_adapter;

/* Set the first two fields first. libwebsockets has unguarded globals, so make these two calls
 * while no worker is running. */
bool lws_adapter_open(lws_adapter *self, uv_loop_t *loop, buffer *error);
void lws_adapter_close(lws_adapter *self, uv_loop_t *loop);

/* Makes a viewer of it. Takes over its permit, stream and pair. */
void lws_adapter_adopt(lws_adapter *self, const handshake *accepted);

/* Whether `version`, such as "4.1.6", is one whose source is known to allow the direct write. */
bool lws_adapter_allows_direct_write(const char *version);

const char *lws_adapter_version(void);
