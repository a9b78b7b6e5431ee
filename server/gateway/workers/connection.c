#include "gateway/workers/connection.h"

#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"

enum { MS_PER_S = 1000, CLOSING_MS = 2000, RESPONSE_STUCK_MS = 500 };

static void release(connection_set *set, permit *held) {
    limiter_release(set->limiter, held);
    counter_add(&set->counters->released, 1);
}

void connection_adopt(connection_set *set, struct lws_vhost *host, int socket, permit held) {
    struct lws *adopted = lws_adopt_socket_vhost(host, socket);
    if (!adopted) { /* the library has closed it */
        release(set, &held);
        return;
    }
    connection *self = memory_take(1, sizeof *self);
    *self = (connection){.socket = adopted, .set = set, .permit = held};
    TAILQ_INSERT_TAIL(&set->all, self, set_link);
    lws_set_opaque_user_data(adopted, self);
    connection_enter_phase(self, PHASE_REQUEST);
}

void connection_free(connection *self) {
    response_free(&self->reply);
    release(self->set, &self->permit);
    TAILQ_REMOVE(&self->set->all, self, set_link);
    lws_set_opaque_user_data(self->socket, NULL);
    free(self);
}

void connection_limit_send_buffer(const connection *self, int bytes) {
    setsockopt(lws_get_socket_fd(self->socket), SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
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
    return lws_write(self->socket, (uint8_t *)bytes, size, LWS_WRITE_HTTP) >= 0;
}

/* The direct write. The library's manual allows writing only from its writable callback, which
 * takes several more system calls and doubles the cost of a frame. Its source allows it at any
 * time, given three things:
 *   - No Close has gone either way. The library would let data follow one; PHASE_CLOSING does not.
 *   - It holds no part of an earlier write. It would queue more without bound; this way a slow
 *     reader costs one write's worth, and its frames wait in the ring.
 *   - The socket is not a stream of HTTP/2. We do not offer that, but there the rest would not do.
 */
bool connection_request_write(connection *self) {
    struct lws *socket = self->socket;
    if (self->set->writes_directly && !lws_partial_buffered(socket) &&
        lws_get_network_wsi(socket) == socket) {
        return true;
    }
    if (!self->is_blocked) {
        self->is_blocked = true;
        self->since_ms = uv_now(self->set->loop);
        lws_callback_on_writable(socket);
    }
    return false;
}

void connection_evict(connection *self) {
    int socket = lws_get_socket_fd(self->socket);
    if (self->is_blocked || lws_partial_buffered(self->socket)) {
        /* Or the kernel would go on offering what it holds to a peer that takes nothing. */
        struct linger at_once = {.l_onoff = 1};
        setsockopt(socket, SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    }
    shutdown(socket, SHUT_RDWR); /* or the library would wait to flush what it holds */
    lws_set_timeout(self->socket, PENDING_TIMEOUT_USER_OK, LWS_TO_KILL_SYNC);
}

static void time_out_request(connection *self) {
    counter_add(&self->set->counters->refusals[REASON_HANDSHAKE_TIMEOUT], 1);
    if (!self->set->is_tls) {
        response_send_refusal(lws_get_socket_fd(self->socket), REASON_HANDSHAKE_TIMEOUT);
    }
    connection_enter_phase(self, PHASE_CLOSING);
    connection_evict(self);
}

/* While it answers, the library reads nothing but still polls for it, so a peer that sends more and
 * takes nothing would keep the loop spinning. */
static bool has_unread_input(const connection *self) {
    char byte;
    return recv(lws_get_socket_fd(self->socket), &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

void connection_check_timeouts(connection *self, const gateway_limits *limits, uint64_t now_ms) {
    uint64_t silence_ms = (uint64_t)limits->silence_s * MS_PER_S;
    uint64_t age_ms = now_ms - self->since_ms;
    switch (self->phase) {
    case PHASE_REQUEST:
        if (age_ms >= (uint64_t)limits->handshake_s * MS_PER_S) {
            time_out_request(self);
        }
        break;
    case PHASE_RESPONSE:
        if (age_ms >= silence_ms || (age_ms >= RESPONSE_STUCK_MS && has_unread_input(self))) {
            connection_evict(self);
        }
        break;
    case PHASE_CLOSING:
        if (age_ms >= CLOSING_MS) {
            connection_evict(self);
        }
        break;
    default:
        break;
    }
}
