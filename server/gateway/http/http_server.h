/* A plain HTTP listener for a few clients, such as the metrics', all on one loop. */
#pragma once

#include <stddef.h>

#include <uv.h>

#include "gateway/http/http_connection.h"

typedef struct http_server_settings {
    http_handler *handle;
    void *context;
    size_t most_body_bytes;
    unsigned most_clients; /* the one that has been quiet longest makes way for a new one */
} http_server_settings;

typedef struct http_server http_server;

/* Takes over `listener`, from endpoint_listen. */
http_server *http_server_open(uv_loop_t *loop, int listener, const http_server_settings *settings);

/* The handler is not called again, but must still give the answers that it owes. The memory goes
 * when the loop next turns. */
void http_server_close(http_server *self);
