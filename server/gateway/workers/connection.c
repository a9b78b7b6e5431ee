#include "gateway/workers/connection.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"

enum { CLOSING_MS = 2000 };

static void on_bridge_unblocked(void *owner) {
    connection *self = owner;
    if (self->is_blocked) {
        lws_callback_on_writable(self->socket);
    }
}

connection *connection_create(connection_set *set, permit held, transport *stream,
                              const int pair[2], int *library_socket) {
    connection *self = memory_take(1, sizeof *self);
    *self = (connection){.set = set, .permit = held};
    TAILQ_INSERT_TAIL(&set->all, self, set_link);
    if (transport_is_tls(stream)) {
        self->bridge = tls_bridge_open(set->loop, stream, pair[0], on_bridge_unblocked, self);
        *library_socket = pair[1];
    } else {
        *library_socket = transport_release(stream);
    }
    return self;
}

void connection_attach(connection *self, struct lws *socket) {
    self->socket = socket;
    lws_set_opaque_user_data(socket, self);
    if (self->bridge) {
        tls_bridge_flush(self->bridge); /* the answer must go before any frame */
    }
}

void connection_free(connection *self) {
    buffer_free(&self->close_frame);
    if (self->bridge) {
        tls_bridge_close(self->bridge);
    }
    if (self->socket) {
        lws_set_opaque_user_data(self->socket, NULL);
    }
    limiter_release(self->set->limiter, &self->permit);
    counter_add(&self->set->counters->released, 1);
    TAILQ_REMOVE(&self->set->all, self, set_link);
    free(self);
}

static int socket_to_viewer(const connection *self) {
    return self->bridge ? transport_socket(self->bridge->outer) : lws_get_socket_fd(self->socket);
}

void connection_limit_send_buffer(const connection *self, int bytes) {
    setsockopt(socket_to_viewer(self), SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
}

/* The library's timers are one sorted list, so each that is set costs as many steps as there are
 * others. We cancel them, and keep time in the sweep. */
void connection_enter_phase(connection *self, connection_phase phase) {
    self->phase = (uint8_t)phase;
    self->since_ms = uv_now(self->set->loop);
    lws_set_timeout(self->socket, NO_PENDING_TIMEOUT, 0);
}

/* LWS_WRITE_HTTP means "as they are": the library adds no header, so it leaves the bytes alone. */
bool connection_write(connection *self, const uint8_t *bytes, size_t size) {
    counter_add(&self->set->counters->writes, 1);
    counter_add(&self->set->counters->bytes_sent, (int64_t)size);
    return self->bridge ? tls_bridge_write(self->bridge, bytes, size)
                        : lws_write(self->socket, (uint8_t *)bytes, size, LWS_WRITE_HTTP) >= 0;
}

bool connection_is_writable(const connection *self) {
    return self->bridge ? !transport_is_blocked(self->bridge->outer)
                        : !lws_partial_buffered(self->socket);
}

/* The direct write. The library's manual allows writing only from its writable callback, which
 * takes several more system calls and doubles the cost of a frame. Its source allows it at any
 * time, given three things:
 *   - No Close has gone either way. The library would let data follow one; PHASE_CLOSING does not.
 *   - It holds no part of an earlier write. It would queue more without bound; this way a slow
 *     reader costs one write's worth, and its frames wait in the ring.
 *   - The socket is not a stream of HTTP/2. We do not offer that, but there the rest would not do.
 * Under TLS the bridge does the writing, and the first two hold for it. */
bool connection_request_write(connection *self) {
    if (self->set->writes_directly && connection_is_writable(self) &&
        (self->bridge || lws_get_network_wsi(self->socket) == self->socket)) {
        return true;
    }
    if (!self->is_blocked) {
        self->is_blocked = true;
        self->since_ms = uv_now(self->set->loop);
        lws_callback_on_writable(self->socket);
    }
    return false;
}

void connection_check_closing(connection *self, uint64_t now_ms) {
    if (now_ms - self->since_ms < CLOSING_MS) {
        return;
    }
    if (self->is_blocked || !connection_is_writable(self)) {
        /* Or the kernel would go on offering what it holds to a peer that takes nothing. */
        struct linger at_once = {.l_onoff = 1};
        setsockopt(socket_to_viewer(self), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    }
    shutdown(lws_get_socket_fd(self->socket), SHUT_RDWR); /* or the library would wait to flush */
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}
