#include "gateway/workers/lws_contexts.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/limits/capacity.h"

enum {
    HEADER_BYTES = 512, /* it sees only the handshakes that we write */
    PLACES_OF_LIBRARY = 2,
};

/* No pings by the library, and so no timer for each viewer. */
static const lws_retry_bo_t NO_IDLE_CHECKS = {0};

static lws_shard *add_shard(lws_contexts *self) {
    lws_shard *added = memory_take(1, sizeof *added);
    added->owner = self->owner;
    void *loops[] = {self->loop};
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_VALIDATE_UTF8,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = self->protocols,
        .foreign_loops = loops,
        .pcontext = &added->context,
        .user = added,
        .uid = -1,
        .gid = -1,
        .fd_limit_per_thread = CAPACITY_VIEWERS_IN_CONTEXT + PLACES_OF_LIBRARY,
        .max_http_header_data = HEADER_BYTES,
        .retry_and_idle_policy = &NO_IDLE_CHECKS,
    };
    uv_mutex_lock(self->opening);
    added->context = lws_create_context(&info);
    added->host = added->context ? lws_create_vhost(added->context, &info) : NULL;
    uv_mutex_unlock(self->opening);
    if (!added->context) {
        free(added);
        return NULL;
    }
    SLIST_INSERT_HEAD(&self->shards, added, link);
    return added->host ? added : NULL;
}

bool lws_contexts_open(lws_contexts *self, buffer *error) {
    lws_set_log_level(0, NULL); /* its lines would quote peers unescaped */
    if (!add_shard(self)) {
        buffer_add_text(error, "libwebsockets cannot start on libuv: is its plugin installed? "
                               "(the package libwebsockets-evlib-uv)");
        return false;
    }
    return true;
}

/* On a loop that is not its own, the first call only begins closing handles. The second frees the
 * rest, unless the library has done so meanwhile and cleared our pointer. */
void lws_contexts_close(lws_contexts *self) {
    lws_shard *each;
    for (int pass = 0; pass < 2; pass++) {
        SLIST_FOREACH(each, &self->shards, link) {
            if (each->context) {
                lws_context_destroy(each->context);
            }
        }
        uv_run(self->loop, UV_RUN_DEFAULT);
    }
    while ((each = SLIST_FIRST(&self->shards))) {
        SLIST_REMOVE_HEAD(&self->shards, link);
        free(each);
    }
}

/* A context takes two, and is left half made if it gets only one. */
static bool has_two_descriptors(void) {
    uv_file pair[2];
    if (uv_pipe(pair, 0, 0) != 0) {
        return false;
    }
    close(pair[0]);
    close(pair[1]);
    return true;
}

lws_shard *lws_contexts_find_room(lws_contexts *self) {
    lws_shard *emptiest = NULL, *each;
    SLIST_FOREACH(each, &self->shards, link) {
        if (each->host &&
            each->count < (emptiest ? emptiest->count : CAPACITY_VIEWERS_IN_CONTEXT)) {
            emptiest = each;
        }
    }
    if (emptiest) {
        return emptiest;
    }
    return has_two_descriptors() ? add_shard(self) : NULL;
}
