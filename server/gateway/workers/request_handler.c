#include "gateway/workers/request_handler.h"

#include <string.h>
#include <strings.h>

enum { BODY_PIECE_BYTES = 32 * 1024, DOWNLOAD_SEND_BUFFER_BYTES = 128 * 1024 };

static char *store_end(request_store *store) {
    return store->bytes + store->used;
}

static int store_room(const request_store *store) {
    return (int)(sizeof store->bytes - store->used);
}

/* Keeps the text that the library has just put at the store's end. */
static const char *store_keep(request_store *store) {
    const char *text = store_end(store);
    store->used += strlen(text) + 1;
    return text;
}

static const char *read_header(struct lws *socket, enum lws_token_indexes name,
                               request_store *store) {
    int size = lws_hdr_copy(socket, store_end(store), store_room(store), name);
    return size > 0 ? store_keep(store) : NULL;
}

/* `prefix` is the key and its equals sign. An empty value is as good as none. */
static const char *read_query(struct lws *socket, const char *prefix, request_store *store) {
    size_t length = strlen(prefix);
    for (int i = 0;; i++) {
        char *pair = store_end(store);
        if (lws_hdr_copy_fragment(socket, pair, store_room(store), WSI_TOKEN_HTTP_URI_ARGS, i) <
            0) {
            return NULL;
        }
        if (strncmp(pair, prefix, length) == 0 && pair[length]) {
            return store_keep(store) + length;
        }
    }
}

/* Only while libwebsockets still has the headers. */
static request read_request(struct lws *socket, request_store *store) {
    store->used = 0;
    request self = {.method = METHOD_GET, .path = read_header(socket, WSI_TOKEN_GET_URI, store)};
    if (!self.path) {
        self.path = read_header(socket, WSI_TOKEN_HEAD_URI, store);
        self.method = self.path ? METHOD_HEAD : METHOD_OTHER;
    }
    self.scene = read_query(socket, "scene=", store);
    self.room = read_query(socket, "room=", store);
    self.host = read_header(socket, WSI_TOKEN_HOST, store);
    self.origin = read_header(socket, WSI_TOKEN_ORIGIN, store);
    self.forwarded_for = read_header(socket, WSI_TOKEN_X_FORWARDED_FOR, store);
    self.accept_encoding = read_header(socket, WSI_TOKEN_HTTP_ACCEPT_ENCODING, store);
    self.if_none_match = read_header(socket, WSI_TOKEN_HTTP_IF_NONE_MATCH, store);
    self.websocket_key = read_header(socket, WSI_TOKEN_KEY, store);
    self.websocket_version = read_header(socket, WSI_TOKEN_VERSION, store);
    self.subprotocols = read_header(socket, WSI_TOKEN_PROTOCOL, store);
    return self;
}

static void count_refusal(const request_handler *self, const connection *client, reason why) {
    counter_add(&client->set->counters->refusals[why], 1);
    logger_write(self->routes.settings->log, LEVEL_DEBUG, "refused a request: %s",
                 reason_describe(why)->name);
}

bool request_handler_upgrade(request_handler *self, connection *client, const char *protocol,
                             room_address *room) {
    request req = read_request(client->socket, &self->store);
    if (client->phase != PHASE_REQUEST || strcasecmp(protocol, "websocket") != 0 ||
        req.method != METHOD_GET || strcmp(req.path, ADMISSION_PATH) != 0) {
        return false;
    }
    reason why = admission_check(&self->admission, &req, &client->permit, room);
    if (why != REASON_NONE) {
        count_refusal(self, client, why);
        response_refuse(&client->reply, why);
    }
    return why == REASON_NONE;
}

bool request_handler_respond(request_handler *self, connection *client) {
    if (client->reply.head.size == 0) { /* else a handshake has been refused */
        request req = read_request(client->socket, &self->store);
        reason why = routes_answer(&self->routes, &req, &client->reply);
        if (why != REASON_NONE) {
            count_refusal(self, client, why);
        }
    }
    if (client->reply.body_size > DOWNLOAD_SEND_BUFFER_BYTES) {
        connection_limit_send_buffer(client, DOWNLOAD_SEND_BUFFER_BYTES);
    }
    counter_add(&client->set->counters->answered, 1);
    return request_handler_continue(client);
}

/* A piece at a time, because the library copies whatever the kernel does not take. */
bool request_handler_continue(connection *client) {
    response *reply = &client->reply;
    size_t size = reply->body_size < BODY_PIECE_BYTES ? reply->body_size : BODY_PIECE_BYTES;
    if (size) {
        buffer_add(&reply->head, reply->body, size);
        reply->body += size;
        reply->body_size -= size;
    }
    bool has_failed =
        reply->head.size && !connection_write(client, reply->head.bytes, reply->head.size);
    buffer_free(&reply->head);
    if (has_failed || (reply->body_size == 0 && !lws_partial_buffered(client->socket))) {
        return false;
    }
    connection_enter_phase(client, PHASE_RESPONSE);
    lws_callback_on_writable(client->socket);
    return true;
}
