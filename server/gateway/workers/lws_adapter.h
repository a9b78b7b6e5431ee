/* One worker's use of libwebsockets. It takes the connections that may become WebSockets, and
 * passes the library's events to the fan-out. */
#pragma once

#include <stdbool.h>

#include "gateway/net/transport.h"
#include "gateway/workers/fanout.h"
#include "gateway/workers/lws_contexts.h"

/* A request to join that has been read and admitted. */
typedef struct handshake {
    const char *key;
    bool names_subprotocol;
    room_address room;
    permit permit;
    transport *stream;
    lws_shard *shard; /* which has room for it */
    int pair[2];      /* for the bridge, if `stream` is under TLS */
    buffer unread;    /* what came after the request */
} handshake;

typedef struct lws_adapter {
    connection_set *connections;
    fanout *fanout;

    lws_contexts contexts;
    connection *joining; /* during an adoption, until the library has answered */
    const room_address *joining_room;
} lws_adapter;

/* Set the first two fields first. The rest is as for lws_contexts_open and lws_contexts_close. */
bool lws_adapter_open(lws_adapter *self, uv_mutex_t *opening, buffer *error);
void lws_adapter_close(lws_adapter *self);

/* Makes a viewer of it. Takes over its permit, stream and pair. */
void lws_adapter_adopt(lws_adapter *self, const handshake *accepted);

/* Whether `version`, such as "4.1.6", is one whose source is known to allow the direct write. */
bool lws_adapter_allows_direct_write(const char *version);

const char *lws_adapter_version(void);
