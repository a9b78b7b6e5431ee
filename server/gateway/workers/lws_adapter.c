#include "gateway/workers/lws_adapter.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Taken for each viewer, so small; under 128 it would break pings. */
    RECEIVE_BYTES = 256,

    /* Takes no memory. Unset, the size above would cap each write. */
    SEND_BYTES = 1024 * 1024,

    KEEP_OPEN = 0,
    CLOSE_NOW = -1,
};

static lws_shard *shard_of(const struct lws *socket) {
    return lws_context_user(lws_get_context(socket));
}

/* The library has found a fault, and will send a Close of its own. It gets our name for it. */
static void rename_fault(lws_adapter *self, connection *client) {
    struct lws *socket = client->socket;
    if (client->phase != PHASE_VIEWING || lws_get_close_length(socket) < 2) {
        fanout_remove(self->fanout, client, REASON_LOST);
        return;
    }
    const uint8_t *code = lws_get_close_payload(socket);
    bool is_text = (code[0] << 8 | code[1]) == LWS_CLOSE_STATUS_INVALID_PAYLOAD;
    reason why = is_text ? REASON_INVALID_TEXT : REASON_PROTOCOL_ERROR;
    fanout_remove(self->fanout, client, why);
    const reason_facts *facts = reason_describe(why);
    char text[120];
    snprintf(text, sizeof text, "%s: %s", facts->name, facts->meaning);
    lws_close_reason(socket, facts->close_code, (uint8_t *)text, strlen(text));
}

/* If we began the handshake, this completes it. If the viewer did, the library answers with the
 * same payload, which will not do if that is half a code. */
static int on_peer_close(lws_adapter *self, connection *client, size_t size) {
    if (size == 1) {
        fanout_disconnect(self->fanout, client, REASON_PROTOCOL_ERROR, NULL);
        fanout_write(self->fanout, client);
        return CLOSE_NOW;
    }
    bool is_answer = client->phase == PHASE_CLOSING && client->close_frame.size == 0;
    fanout_remove(self->fanout, client, REASON_LEFT);
    buffer_free(&client->close_frame);
    return is_answer ? CLOSE_NOW : KEEP_OPEN;
}

static void on_chunk(lws_adapter *self, connection *client, const uint8_t *bytes, size_t size) {
    message_chunk next = {bytes, size, lws_remaining_packet_payload(client->socket),
                          lws_is_final_fragment(client->socket)};
    fanout_receive(self->fanout, client, next, lws_frame_is_binary(client->socket));
}

static int dispatch(lws_adapter *self, connection *client, enum lws_callback_reasons event,
                    char *data, size_t size) {
    switch (event) {
    case LWS_CALLBACK_RECEIVE:
        on_chunk(self, client, (const uint8_t *)data, size);
        return KEEP_OPEN;
    case LWS_CALLBACK_RECEIVE_PONG:
        fanout_receive_pong(self->fanout, client);
        return KEEP_OPEN;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        if (connection_is_writable(client)) {
            fanout_write(self->fanout, client);
        }
        return KEEP_OPEN;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return on_peer_close(self, client, size);
    case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
        rename_fault(self, client);
        return KEEP_OPEN;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        fanout_remove(self->fanout, client, REASON_LOST);
        shard_of(client->socket)->count--;
        connection_free(client);
        return KEEP_OPEN;
    default:
        return KEEP_OPEN;
    }
}

static int on_established(lws_adapter *self, struct lws *socket) {
    connection *client = self->joining;
    if (!client) {
        return CLOSE_NOW;
    }
    self->joining = NULL;
    shard_of(socket)->count++;
    connection_attach(client, socket);
    fanout_add(self->fanout, client, self->joining_room);
    return KEEP_OPEN;
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *session, void *data,
                    size_t size) {
    (void)session;
    switch (event) {
    case LWS_CALLBACK_ESTABLISHED:
        return on_established(shard_of(socket)->owner, socket);
    case LWS_CALLBACK_PROTOCOL_INIT: /* these come with a stand-in for a socket */
    case LWS_CALLBACK_PROTOCOL_DESTROY:
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_CLIENT_VERIFY_CERTS:
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
    case LWS_CALLBACK_GET_THREAD_ID:
        return KEEP_OPEN;
    default: {
        if (!socket) {
            return KEEP_OPEN;
        }
        lws_adapter *self = shard_of(socket)->owner;
        connection *client = lws_get_opaque_user_data(socket);
        int verdict = client ? dispatch(self, client, event, data, size) : KEEP_OPEN;
        if (event == LWS_CALLBACK_CLOSED || event == LWS_CALLBACK_WSI_DESTROY) {
            fanout_keep_up(self->fanout);
        }
        return verdict;
    }
    }
}

/* The first also serves viewers who name no subprotocol. We keep nothing in a session, but
 * without one the library would not tell us when it begins a Close. */
#define PROTOCOL(called)                                                    \
    {                                                                       \
        .name = (called), .callback = on_event, .per_session_data_size = 1, \
        .rx_buffer_size = RECEIVE_BYTES, .tx_packet_size = SEND_BYTES       \
    }

static const struct lws_protocols PROTOCOLS[] = {
    PROTOCOL(SUBPROTOCOL_JSON),
    PROTOCOL(SUBPROTOCOL_BINARY),
    {0},
};

bool lws_adapter_open(lws_adapter *self, uv_mutex_t *opening, buffer *error) {
    self->contexts = (lws_contexts){
        .loop = self->connections->loop, .protocols = PROTOCOLS, .opening = opening, .owner = self};
    return lws_contexts_open(&self->contexts, error);
}

void lws_adapter_close(lws_adapter *self) {
    lws_contexts_close(&self->contexts);
}

/* The library is shown a handshake of our own making, so its HTTP parser meets nothing odd. It
 * answers before the adoption returns. */
void lws_adapter_adopt(lws_adapter *self, const handshake *accepted) {
    buffer text = {0};
    buffer_printf(&text,
                  "GET / HTTP/1.1\r\nHost: meadow\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n",
                  accepted->key);
    if (accepted->names_subprotocol) {
        buffer_printf(&text, "Sec-WebSocket-Protocol: %s\r\n",
                      accepted->permit.form == FORM_JSON ? SUBPROTOCOL_JSON : SUBPROTOCOL_BINARY);
    }
    buffer_add_text(&text, "\r\n");
    buffer_add(&text, accepted->unread.bytes, accepted->unread.size);

    int socket;
    self->joining = connection_create(self->connections, accepted->permit, accepted->stream,
                                      accepted->pair, &socket);
    self->joining_room = &accepted->room;
    lws_adopt_socket_vhost_readbuf(accepted->shard->host, socket, buffer_text(&text), text.size);
    if (self->joining) { /* it could not answer, and closes the socket */
        connection_free(self->joining);
        self->joining = NULL;
    }
    buffer_free(&text);
}

bool lws_adapter_allows_direct_write(const char *version) {
    return strncmp(version, "4.1.", strlen("4.1.")) == 0 ||
           strncmp(version, "4.3.", strlen("4.3.")) == 0;
}

const char *lws_adapter_version(void) {
    return lws_get_library_version();
}
