/* A worker's libwebsockets contexts: many small ones, opened as viewers come.
 *
 * Debian's build of the library walks a context's whole table, and touches every connection in it,
 * each time it closes one. In one context for all, a departure would cost as much as there are
 * viewers. A small table is searched where a large one is indexed, which costs each input a little.
 */
#pragma once

#include <stdbool.h>
#include <sys/queue.h>

#include <libwebsockets.h>
#include <uv.h>

#include "base/buffer.h"

/* One context. lws_context_user() gives it. */
typedef struct lws_shard {
    SLIST_ENTRY(lws_shard) link;
    struct lws_context *context;
    struct lws_vhost *host;
    unsigned count; /* of its WebSockets, kept by the owner */
    void *owner;
} lws_shard;

typedef struct lws_contexts {
    uv_loop_t *loop;
    const struct lws_protocols *protocols;
    uv_mutex_t *opening; /* all workers share it: the library opens one context at a time */
    void *owner;

    SLIST_HEAD(, lws_shard) shards;
} lws_contexts;

/* Set the first four fields first. libwebsockets has unguarded globals, so make these two calls
 * while no worker is running. */
bool lws_contexts_open(lws_contexts *self, buffer *error);
void lws_contexts_close(lws_contexts *self);

/* One that can take another WebSocket. NULL if that needs descriptors, and there are none. */
lws_shard *lws_contexts_find_room(lws_contexts *self);
