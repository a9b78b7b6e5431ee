#include "gateway/request.h"

#include <string.h>

#include <libwebsockets.h>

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

request request_read(struct lws *socket, request_store *store) {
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
