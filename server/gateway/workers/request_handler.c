#include "gateway/workers/request_handler.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"

static void on_closed(void *context, void *held) {
    request_handler *self = context;
    limiter_release(self->routes.admission.limiter, held);
    counter_add(&self->pool.counters->released, 1);
    free(held);
}

/* On REASON_NONE the connection has gone to libwebsockets. */
static reason upgrade(request_handler *self, http_connection *client, const request *req) {
    permit *held = http_connection_data(client);
    handshake accepted = {.key = req->headers[HEADER_WEBSOCKET_KEY],
                          .names_subprotocol = req->headers[HEADER_SUBPROTOCOLS] != NULL};
    reason why = admission_admit(&self->routes.admission, req, held, &accepted.room);
    if (why != REASON_NONE) {
        return why;
    }
    accepted.shard = lws_contexts_find_room(&self->lws->contexts);
    if (!accepted.shard || (http_connection_is_tls(client) &&
                            socketpair(AF_UNIX, SOCK_STREAM, 0, accepted.pair) != 0)) {
        limiter_end_viewing(self->routes.admission.limiter, held);
        return REASON_OUT_OF_DESCRIPTORS;
    }
    accepted.permit = *held;
    accepted.stream = http_connection_hand_over(client, &accepted.unread);
    lws_adapter_adopt(self->lws, &accepted);
    buffer_free(&accepted.unread);
    free(held);
    return REASON_NONE;
}

static void handle(void *context, http_connection *client, const request *req) {
    request_handler *self = context;
    const admission *door = &self->routes.admission;
    const permit *held = http_connection_data(client);
    response reply = {0};
    reason why;
    if (admission_is_handshake(req)) {
        why = upgrade(self, client, req);
        if (why == REASON_NONE) {
            return;
        }
        response_refuse(&reply, why);
    } else {
        why = routes_answer(&self->routes, req, held, &reply);
    }
    if (why != REASON_NONE) {
        counter_add(&self->pool.counters->refusals[why], 1);
        logger_write(door->settings->log, LEVEL_DEBUG, "refused a request: %s",
                     reason_describe(why)->name);
    }
    reply.closes = !limiter_allows_idling(door->limiter, held);
    http_connection_respond(client, &reply);
}

void request_handler_init(request_handler *self, uv_loop_t *loop, counters *counts) {
    const gateway_limits *limits = &self->routes.admission.settings->limits;
    self->pool = (http_pool){.loop = loop,
                             .counters = counts,
                             .handle = handle,
                             .on_closed = on_closed,
                             .context = self,
                             .request_s = limits->handshake_s,
                             .stall_s = limits->silence_s};
    http_pool_init(&self->pool);
}

void request_handler_add_socket(request_handler *self, int socket, permit held) {
    permit *kept = memory_take(1, sizeof *kept);
    *kept = held;
    transport *stream = transport_open(self->pool.loop, socket, self->certificate);
    http_connection_open(&self->pool, stream, kept);
}
