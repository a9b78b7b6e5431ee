#include "gateway/library.h"

#include <stdio.h>
#include <string.h>

#include <libwebsockets.h>

#include "gateway/exchange.h"
#include "gateway/inbound.h"
#include "gateway/worker.h"

enum {
    /* Taken for each viewer, so small; under 128 it would break pings. */
    RECEIVE_BYTES = 256,

    /* Takes no memory. Unset, the size above would cap each write. */
    SEND_BYTES = 1024 * 1024,

    /* Where the library insists on a timer, ours runs out first. */
    TIMER_MARGIN_S = 5,

    KEEP_OPEN = 0,
    CLOSE_NOW = -1,
};

/* The library has found a fault, and will send a Close of its own. It gets our name for it. */
static void rename_fault(connection *self) {
    struct lws *socket = self->socket;
    if (self->phase != PHASE_VIEWING || lws_get_close_length(socket) < 2) {
        connection_unseat(self, REASON_LOST);
        return;
    }
    const uint8_t *code = lws_get_close_payload(socket);
    bool is_text = (code[0] << 8 | code[1]) == LWS_CLOSE_STATUS_INVALID_PAYLOAD;
    reason why = is_text ? REASON_INVALID_TEXT : REASON_PROTOCOL_ERROR;
    connection_unseat(self, why);
    const reason_facts *facts = reason_describe(why);
    char text[120];
    snprintf(text, sizeof text, "%s: %s", facts->name, facts->meaning);
    lws_close_reason(socket, facts->close_code, (uint8_t *)text, strlen(text));
}

/* If we began the handshake, this completes it. If the viewer did, the library answers. */
static int hear_close(connection *self) {
    bool is_answer = self->phase == PHASE_CLOSING && self->reply.head.size == 0;
    connection_unseat(self, REASON_LEFT);
    response_free(&self->reply);
    return is_answer ? CLOSE_NOW : KEEP_OPEN;
}

static void hear_piece(connection *self, const uint8_t *bytes, size_t size) {
    piece next = {bytes, size, lws_remaining_packet_payload(self->socket),
                  lws_is_final_fragment(self->socket)};
    inbound_piece(self, next, lws_frame_is_binary(self->socket));
}

static int dispatch(connection *self, enum lws_callback_reasons event, char *data, size_t size) {
    switch (event) {
    case LWS_CALLBACK_HTTP_CONFIRM_UPGRADE:
        /* The library offers only "yes" and "hang up". But it reads the header again afterwards,
         * and takes a request whose protocol it does not know for plain HTTP. */
        if (!exchange_allows_upgrade(self, data)) {
            data[0] = '-';
        }
        return KEEP_OPEN;
    case LWS_CALLBACK_HTTP:
        return exchange_answer(self) ? KEEP_OPEN : CLOSE_NOW;
    case LWS_CALLBACK_HTTP_WRITEABLE:
        return self->phase != PHASE_ANSWERING || exchange_continue(self) ? KEEP_OPEN : CLOSE_NOW;
    case LWS_CALLBACK_ESTABLISHED:
        if (self->phase != PHASE_ASKING || !self->ticket.is_viewer) {
            return CLOSE_NOW;
        }
        exchange_seat(self);
        return KEEP_OPEN;
    case LWS_CALLBACK_RECEIVE:
        hear_piece(self, (const uint8_t *)data, size);
        return KEEP_OPEN;
    case LWS_CALLBACK_RECEIVE_PONG:
        inbound_pong(self);
        return KEEP_OPEN;
    case LWS_CALLBACK_SERVER_WRITEABLE:
        connection_writable(self);
        return KEEP_OPEN;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        return hear_close(self);
    case LWS_CALLBACK_WS_SERVER_DROP_PROTOCOL:
        rename_fault(self);
        return KEEP_OPEN;
    case LWS_CALLBACK_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        connection_free(self);
        return KEEP_OPEN;
    default:
        return KEEP_OPEN;
    }
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *session, void *data,
                    size_t size) {
    switch (event) {
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_SERVER_VERIFY_CERTS: {
        const worker *owner = lws_context_user(lws_get_context(socket));
        certificate_serve(owner->shared->certificate, session);
        return KEEP_OPEN;
    }
    case LWS_CALLBACK_PROTOCOL_INIT: /* these come with a stand-in for a socket */
    case LWS_CALLBACK_PROTOCOL_DESTROY:
    case LWS_CALLBACK_OPENSSL_LOAD_EXTRA_CLIENT_VERIFY_CERTS:
    case LWS_CALLBACK_EVENT_WAIT_CANCELLED:
    case LWS_CALLBACK_GET_THREAD_ID:
        return KEEP_OPEN;
    default: {
        connection *self = socket ? lws_get_opaque_user_data(socket) : NULL;
        return self ? dispatch(self, event, data, size) : KEEP_OPEN;
    }
    }
}

/* The first also serves HTTP, and viewers who name no subprotocol. We keep nothing in a session,
 * but without one the library would not tell us when it begins a Close. */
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

/* No pings by the library, and so no timer for each viewer. */
static const lws_retry_bo_t NO_IDLE_CHECKS = {0};

bool library_open(library *self, worker *owner, buffer *error) {
    lws_set_log_level(0, NULL); /* its lines would quote peers unescaped */
    unsigned timer_s = owner->shared->settings.limits.handshake_s + TIMER_MARGIN_S;
    void *loops[] = {&owner->loop};
    struct lws_context_creation_info info = {
        .options = LWS_SERVER_OPTION_LIBUV | LWS_SERVER_OPTION_EXPLICIT_VHOSTS |
                   LWS_SERVER_OPTION_VALIDATE_UTF8,
        .port = CONTEXT_PORT_NO_LISTEN_SERVER,
        .protocols = PROTOCOLS,
        .foreign_loops = loops,
        .pcontext = &self->context,
        .user = owner,
        .uid = -1,
        .gid = -1,
        .alpn = "http/1.1",
        .max_http_header_data2 = REQUEST_MOST_BYTES,
        .timeout_secs = timer_s,
        .timeout_secs_ah_idle = timer_s,
        .retry_and_idle_policy = &NO_IDLE_CHECKS,
    };
    if (owner->shared->certificate) {
        info.options |=
            LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT | LWS_SERVER_OPTION_CREATE_VHOST_SSL_CTX;

        /* We are never a client. Left to itself, the library would load every root certificate for
         * each worker, and free only the last worker's. */
        info.provided_client_ssl_ctx = self->unused_client = SSL_CTX_new(TLS_client_method());
    }
    self->context = lws_create_context(&info);
    if (!self->context) {
        buffer_add_text(error, "libwebsockets cannot start on libuv: is its plugin installed? "
                               "(the package libwebsockets-evlib-uv)");
        return false;
    }
    self->host = lws_create_vhost(self->context, &info);
    if (!self->host) {
        buffer_add_text(error, "libwebsockets cannot set up its server");
    }
    return self->host != NULL;
}

/* On a loop that is not its own, the first call only begins closing handles. The second frees the
 * rest, unless the library has done so meanwhile and cleared our pointer. */
void library_close(library *self, worker *owner) {
    for (int pass = 0; pass < 2; pass++) {
        if (self->context) {
            lws_context_destroy(self->context);
        }
        uv_run(&owner->loop, UV_RUN_DEFAULT);
    }
    SSL_CTX_free(self->unused_client);
    *self = (library){0};
}

bool library_allows_direct_write(const char *version) {
    return strncmp(version, "4.1.", strlen("4.1.")) == 0 ||
           strncmp(version, "4.3.", strlen("4.3.")) == 0;
}

const char *library_version(void) {
    return lws_get_library_version();
}
