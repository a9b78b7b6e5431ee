#include "clients/bot/socket/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include <libwebsockets.h>
#include <openssl/err.h>

#include "base/memory.h"

enum {
    STATUS_SWITCHING = 101,
    CLOSE_CODE_BYTES = 2,
    CLOSE_OPCODE = 4,  /* lws_write's own name for it is private */
    READ_BYTES = 4096, /* the most that the library reads at once; a hello takes several */
    WRITE_BYTES = 4096,
    NARROW_RECEIVE_BYTES = 2048,
    MESSAGE_MAX_BYTES = 16 << 20,
    HEAD_MAX_BYTES = 16 << 10,
    LIBRARY_TIMEOUT_S = 60, /* longer than any owner waits */

    SPARE_DESCRIPTORS = 32,
    NEEDLESS_DESCRIPTORS = 1 << 16, /* the library sizes its tables by the limit */

    /* Linux has 28,000 ports for each address, and searches slowly once half of them are taken. */
    CONNECTIONS_PER_SOURCE = 8000,
};

typedef enum phase {
    PHASE_CONNECTING,
    PHASE_HANDSHAKING,
    PHASE_OPEN,
    PHASE_CLOSING,
    PHASE_ENDED,
} phase;

struct connection {
    struct lws *socket; /* NULL once the library has let it go */
    phase phase;
    bool narrow, queued;
    dialer *dialer;
    const connection_listener *listener;
    void *owner;
    const struct addrinfo *route;
    buffer pieces; /* of a message that is not yet whole */
    ending why;
    STAILQ_ENTRY(connection) link;
    char target[];
};

/* ---- Ending ---- */

static void dial(connection *self);

static void reap(uv_idle_t *reaper) {
    dialer *via = reaper->data;
    STAILQ_HEAD(, connection) batch = STAILQ_HEAD_INITIALIZER(batch);
    STAILQ_CONCAT(&batch, &via->finished);
    uv_idle_stop(reaper);
    for (connection *self = STAILQ_FIRST(&batch), *next; self; self = next) {
        next = STAILQ_NEXT(self, link);
        self->queued = false;
        if (self->phase != PHASE_ENDED) {
            dial(self);
            continue;
        }
        if (self->socket) {
            lws_set_opaque_user_data(self->socket, NULL);
            lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
        }
        self->listener->ended(self->owner, &self->why);
        buffer_free(&self->pieces);
        free(self);
    }
}

static void queue_for_reaper(connection *self) {
    if (!self->queued) {
        self->queued = true;
        STAILQ_INSERT_TAIL(&self->dialer->finished, self, link);
        uv_idle_start(&self->dialer->reaper, reap);
    }
}

void connection_end(connection *self, ending why) {
    if (self->phase != PHASE_ENDED) {
        self->why = self->phase == PHASE_CLOSING ? (ending){.kind = ENDING_LEFT} : why;
        self->phase = PHASE_ENDED;
        queue_for_reaper(self);
    }
}

/* A name such as localhost may stand for two addresses, with the server on only one of them. */
static void try_next_route(connection *self, int error) {
    self->route = self->route->ai_next;
    if (self->route) {
        queue_for_reaper(self);
        return;
    }
    const char *hint =
        error == EADDRNOTAVAIL ? " (no free local port, or no such local address)" : "";
    connection_end(self,
                   ending_failure("%s%s", error ? uv_strerror(-error) : "cannot connect", hint));
}

/* `cause` is the library's own words. */
static void fail_to_open(connection *self, struct lws *socket, const char *cause) {
    static const char REASON[] = "meadow-reason:";
    dialer *via = self->dialer;
    char line[ENDING_REASON_MAX + 1] = ""; /* the library reads the status of HTTP/1.1 alone */
    lws_hdr_copy(socket, line, sizeof line, WSI_TOKEN_HTTP1_0);
    unsigned status =
        *line ? (unsigned)strtoul(line, NULL, 10) : lws_http_client_http_response(socket);
    if (via->tls_failure.kind == ENDING_FAILED) {
        connection_end(self, via->tls_failure);
        via->tls_failure = (ending){0};
    } else if (self->phase == PHASE_CONNECTING) {
        int error = errno;
        getsockopt(lws_get_socket_fd(socket), SOL_SOCKET, SO_ERROR, &error,
                   &(socklen_t){sizeof error});
        try_next_route(self, error);
    } else if (status == STATUS_SWITCHING) {
        connection_end(self, strstr(cause, "Accept")
                                 ? ending_failure("the server's Sec-WebSocket-Accept is wrong")
                                 : ending_failure("the server's handshake is wrong: %s", cause));
    } else if (status) {
        char reason[ENDING_REASON_MAX + 1] = "";
        lws_hdr_custom_copy(socket, reason, sizeof reason, REASON, sizeof REASON - 1);
        connection_end(self, ending_make(ENDING_REFUSED, status, reason, strlen(reason)));
    } else if (strstr(cause, "pars") || strstr(cause, "HS:")) {
        connection_end(
            self, ending_failure("the answer is not HTTP; if the server uses TLS, use https://"));
    } else {
        connection_end(self,
                       ending_failure("the server hung up%s",
                                      via->tls ? "" : " before any answer (is it https://?)"));
    }
}

/* ---- Sending ---- */

/* The library's header wants writes made in its writable callback. They are safe elsewhere while it
 * holds no part of an earlier one, which it does only once the kernel's buffer is full. */
static void write_frame(connection *self, int kind, const uint8_t *payload, size_t size) {
    if (self->phase != PHASE_OPEN) {
        return;
    }
    if (lws_partial_buffered(self->socket)) {
        connection_end(self, ending_failure("the server has stopped reading"));
        return;
    }
    buffer_clear(&self->dialer->outgoing);
    uint8_t *copy = buffer_extend(&self->dialer->outgoing, LWS_PRE + size) + LWS_PRE;
    /* If this fails, reading finds the same break, after the server's last words. */
    lws_write(self->socket, memcpy(copy, payload, size), size, (enum lws_write_protocol)kind);
}

void connection_send(connection *self, const uint8_t *bytes, size_t size) {
    write_frame(self, LWS_WRITE_BINARY, bytes, size);
}

/* Sent by hand, since the library's own closing handshake sets a timer. */
static void send_close(connection *self) {
    const uint8_t normal[] = {LWS_CLOSE_STATUS_NORMAL >> 8, LWS_CLOSE_STATUS_NORMAL & 0xff};
    write_frame(self, CLOSE_OPCODE, normal, sizeof normal);
}

void connection_stall(connection *self, bool stalled) {
    if (self->phase == PHASE_OPEN) {
        lws_rx_flow_control(self->socket, !stalled);
    }
}

void connection_close(connection *self) {
    connection_stall(self, false);
    send_close(self);
    if (self->phase == PHASE_OPEN) {
        self->phase = PHASE_CLOSING;
    } else if (self->phase != PHASE_CLOSING) {
        connection_end(self, (ending){.kind = ENDING_LEFT});
    }
}

/* ---- Receiving ---- */

static void receive_piece(connection *self, const uint8_t *bytes, size_t size) {
    bool is_last = lws_is_final_fragment(self->socket);
    if (self->pieces.size + size > MESSAGE_MAX_BYTES) {
        connection_end(self, ending_failure("a message is over 16 MiB"));
    } else if (is_last && self->pieces.size == 0) {
        self->listener->message(self->owner, bytes, size);
    } else {
        buffer_add(&self->pieces, bytes, size);
        if (is_last) {
            self->listener->message(self->owner, self->pieces.bytes, self->pieces.size);
            buffer_free(&self->pieces);
        }
    }
}

static ending read_close(const uint8_t *payload, size_t size) {
    if (size < CLOSE_CODE_BYTES) {
        return ending_make(ENDING_CLOSED, LWS_CLOSE_STATUS_NO_STATUS, "", 0);
    }
    return ending_make(ENDING_CLOSED, (unsigned)(payload[0] << 8 | payload[1]),
                       (const char *)payload + CLOSE_CODE_BYTES, size - CLOSE_CODE_BYTES);
}

static int on_event(struct lws *socket, enum lws_callback_reasons event, void *session, void *data,
                    size_t size) {
    (void)session;
    connection *self = socket ? lws_get_opaque_user_data(socket) : NULL;
    if (!self) {
        return 0;
    }
    switch (event) {
    case LWS_CALLBACK_CLIENT_APPEND_HANDSHAKE_HEADER:
        self->phase = self->phase == PHASE_CONNECTING ? PHASE_HANDSHAKING : self->phase;
        self->dialer->route = self->route;
        return lws_add_http_header_by_token(socket, WSI_TOKEN_HTTP_USER_AGENT,
                                            (const uint8_t *)"meadow-bot", sizeof "meadow-bot" - 1,
                                            data, *(uint8_t **)data + size);
    case LWS_CALLBACK_CLIENT_FILTER_PRE_ESTABLISH:
        if (self->dialer->subprotocol && !lws_hdr_total_length(socket, WSI_TOKEN_PROTOCOL)) {
            connection_end(
                self, ending_failure("the server does not speak %s", self->dialer->subprotocol));
        }
        self->phase = self->phase == PHASE_HANDSHAKING ? PHASE_OPEN : self->phase;
        return 0;
    case LWS_CALLBACK_CLIENT_RECEIVE:
        if (self->phase == PHASE_OPEN) {
            receive_piece(self, data, size);
        }
        return 0;
    case LWS_CALLBACK_WS_PEER_INITIATED_CLOSE:
        send_close(self);
        connection_end(self, read_close(data, size));
        return -1;
    case LWS_CALLBACK_CLIENT_CONNECTION_ERROR:
        fail_to_open(self, socket, data ? data : "");
        break;
    case LWS_CALLBACK_CLIENT_CLOSED:
    case LWS_CALLBACK_WSI_DESTROY:
        connection_end(self, ending_failure("the server hung up"));
        break;
    default:
        return 0;
    }
    lws_set_opaque_user_data(socket, NULL);
    self->socket = NULL;
    return 0;
}

/* ---- Connecting ---- */

/* NULL leaves it to the kernel. Linux answers on all of 127.0.0.0/8; others, on 127.0.0.1 alone. */
static const char *next_source(dialer *self, const char *server_ip, char spare[INET_ADDRSTRLEN]) {
    size_t turn = self->dialed++;
    if (self->source_count > 0) {
        return self->sources[turn % self->source_count];
    }
#ifdef __linux__
    turn %= (self->capacity + CONNECTIONS_PER_SOURCE - 1) / CONNECTIONS_PER_SOURCE;
    if (turn > 0 && strncmp(server_ip, "127.", strlen("127.")) == 0) {
        snprintf(spare, INET_ADDRSTRLEN, "127.0.0.%u", (uint8_t)(turn + 1));
        return spare;
    }
#endif
    return NULL;
}

static void dial(connection *self) {
    static const lws_retry_bo_t NO_IDLE_CHECKS = {0};
    dialer *via = self->dialer;
    char ip[NI_MAXHOST], spare[INET_ADDRSTRLEN];
    getnameinfo(self->route->ai_addr, self->route->ai_addrlen, ip, sizeof ip, NULL, 0,
                NI_NUMERICHOST);
    buffer host = {0};
    address_write_authority(&via->server, &host);
    /* The library cuts an IPv6 host at its first colon, so our own context checks the name. */
    int tls = via->tls ? LCCSCF_USE_SSL | LCCSCF_SKIP_SERVER_CERT_HOSTNAME_CHECK : 0;
    errno = 0;
    struct lws *socket = lws_client_connect_via_info(&(struct lws_client_connect_info){
        .context = via->context,
        .address = ip,
        .port = via->server.port,
        .ssl_connection = tls | LCCSCF_HTTP_NO_FOLLOW_REDIRECT,
        .path = self->target,
        .host = buffer_text(&host),
        .protocol = via->subprotocol,
        .iface = next_source(via, ip, spare),
        .alpn = "http/1.1",
        .opaque_user_data = self,
        .retry_and_idle_policy = &NO_IDLE_CHECKS,
    });
    if (!socket && !self->queued) {
        try_next_route(self, errno);
    }
    self->socket = self->queued ? NULL : socket;
    if (self->socket && self->narrow) {
        setsockopt(lws_get_socket_fd(socket), SOL_SOCKET, SO_RCVBUF, &(int){NARROW_RECEIVE_BYTES},
                   sizeof(int));
    }
    buffer_free(&host);
}

connection *connection_open(dialer *via, const char *target, bool narrow,
                            const connection_listener *listener, void *owner) {
    connection *self = memory_take(1, sizeof *self + strlen(target) + 1);
    *self = (connection){
        .dialer = via, .listener = listener, .owner = owner, .route = via->route, .narrow = narrow};
    memcpy(self->target, target, strlen(target) + 1);
    dial(self);
    return self;
}

/* ---- The dialer ---- */

/* Notes why a handshake failed, before the library clears OpenSSL's errors. */
static void on_tls_progress(const SSL *tls, int where, int result) {
    if (where != SSL_CB_CONNECT_EXIT || result > 0 || !ERR_peek_last_error()) {
        return;
    }
    dialer *self = SSL_CTX_get_app_data(SSL_get_SSL_CTX(tls));
    long verdict = SSL_get_verify_result(tls);
    const char *cause = ERR_reason_error_string(ERR_peek_last_error());
    self->tls_failure =
        verdict != X509_V_OK
            ? ending_failure("the certificate is not trusted: %s (see --ca and --insecure)",
                             X509_verify_cert_error_string(verdict))
            : ending_failure("TLS failed: %s; if the server has no TLS, use http://",
                             cause ? cause : "no reason given");
}

static int trust_anything(X509_STORE_CTX *chain, void *unused) {
    (void)chain;
    (void)unused;
    return 1;
}

/* False if the file of authorities holds no certificate. */
static bool prepare_tls(dialer *self) {
    SSL_CTX *tls = self->tls = SSL_CTX_new(TLS_client_method());
    SSL_CTX_set_app_data(tls, self);
    SSL_CTX_set_info_callback(tls, on_tls_progress);
    SSL_CTX_set_min_proto_version(tls, TLS1_2_VERSION);
    SSL_CTX_set_mode(tls, SSL_MODE_RELEASE_BUFFERS); /* or each viewer holds 34 kB of them */
    SSL_CTX_set_options(tls, SSL_OP_NO_RENEGOTIATION);
    SSL_CTX_set_cert_verify_callback(tls, self->insecure ? trust_anything : NULL, NULL);
    if (!X509_VERIFY_PARAM_set1_ip_asc(SSL_CTX_get0_param(tls), self->server.host)) {
        X509_VERIFY_PARAM_set1_host(SSL_CTX_get0_param(tls), self->server.host, 0);
    }
    return self->ca_file ? SSL_CTX_load_verify_locations(tls, self->ca_file, NULL)
                         : SSL_CTX_set_default_verify_paths(tls);
}

static void fit_descriptor_limit(dialer *self) {
    struct rlimit limit;
    getrlimit(RLIMIT_NOFILE, &limit);
    rlim_t kept = limit.rlim_cur < NEEDLESS_DESCRIPTORS ? limit.rlim_cur : NEEDLESS_DESCRIPTORS;
    rlim_t needed = self->capacity + SPARE_DESCRIPTORS;
    limit.rlim_cur = needed < kept ? kept : needed < limit.rlim_max ? needed : limit.rlim_max;
    rlim_t allowed = setrlimit(RLIMIT_NOFILE, &limit) == 0 ? limit.rlim_cur : kept;
    if (allowed < needed) {
        self->capacity = allowed > SPARE_DESCRIPTORS ? allowed - SPARE_DESCRIPTORS : 1;
    }
}

bool dialer_open(dialer *self, uv_loop_t *loop, buffer *problem) {
    static const struct lws_protocols PROTOCOLS[] = {
        {"bot", on_event, .rx_buffer_size = READ_BYTES, .tx_packet_size = WRITE_BYTES}, {0}};
    STAILQ_INIT(&self->finished);
    uv_idle_init(loop, &self->reaper);
    self->reaper.data = self;

    uv_getaddrinfo_t lookup;
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM};
    int error = uv_getaddrinfo(loop, &lookup, NULL, self->server.host, NULL, &hints);
    if (error) {
        buffer_printf(problem, "cannot find the host %s: %s", self->server.host,
                      uv_strerror(error));
        return false;
    }
    self->route = self->routes = lookup.addrinfo;
    if (self->server.secure && !prepare_tls(self)) {
        buffer_printf(problem, "cannot read a PEM certificate from %s", self->ca_file);
        return false;
    }
    fit_descriptor_limit(self);
    lws_set_log_level(0, NULL);
    self->context = lws_create_context(&(struct lws_context_creation_info){
        .options = LWS_SERVER_OPTION_LIBUV | (self->tls ? LWS_SERVER_OPTION_DO_SSL_GLOBAL_INIT : 0),
        .port = CONTEXT_PORT_NO_LISTEN,
        .protocols = PROTOCOLS,
        .foreign_loops = (void *[]){loop},
        .pcontext = &self->context,
        .uid = -1,
        .gid = -1,
        .provided_client_ssl_ctx = self->tls,
        .http_proxy_address = "", /* or it would follow $http_proxy */
        .max_http_header_data2 = HEAD_MAX_BYTES,
        .timeout_secs = LIBRARY_TIMEOUT_S,
        .timeout_secs_ah_idle = LIBRARY_TIMEOUT_S,
    });
    if (!self->context) {
        buffer_add_text(problem, "libwebsockets cannot start on libuv: is its plugin installed? "
                                 "(the package libwebsockets-evlib-uv)");
    }
    return self->context != NULL;
}

void dialer_close(dialer *self) {
    uv_close((uv_handle_t *)&self->reaper, NULL);
    /* On a loop that is not its own, the library's first pass only begins closing handles. */
    for (int pass = 0; pass < 2; pass++) {
        if (self->context) {
            lws_context_destroy(self->context);
        }
        uv_run(self->reaper.loop, UV_RUN_DEFAULT);
    }
    SSL_CTX_free(self->tls);
    uv_freeaddrinfo(self->routes);
    buffer_free(&self->outgoing);
}
