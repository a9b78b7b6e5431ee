/* HTTP through libwebsockets: reads a connection's one request, and answers it or lets it upgrade.
 */
#pragma once

#include <stdbool.h>

#include "gateway/http/admission.h"
#include "gateway/http/routes.h"
#include "gateway/workers/connection.h"

/* Holds the strings of the request that is being handled. */
typedef struct request_store {
    char bytes[2 * REQUEST_MOST_BYTES];
    size_t used;
} request_store;

typedef struct request_handler {
    routes routes;
    admission admission;
    request_store store;
} request_handler;

/* A request asks to change protocol. If that is allowed, sets the room that it may join. If not, go
 * on as if it had not asked. */
bool request_handler_upgrade(request_handler *self, connection *client, const char *protocol,
                             room_address *room);

/* These two return false when the connection should close, the response being out. */
bool request_handler_respond(request_handler *self, connection *client);
bool request_handler_continue(connection *client);
