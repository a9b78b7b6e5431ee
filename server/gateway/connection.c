#include "gateway/connection.h"

#include <stdlib.h>
#include <sys/socket.h>

#include <libwebsockets.h>

#include "base/memory.h"
#include "gateway/websocket.h"
#include "gateway/worker.h"

enum { MS_PER_S = 1000, CLOSING_MS = 2000, ANSWER_STUCK_MS = 500 };

void connection_adopt(worker *owner, int socket, ticket held) {
    struct lws *adopted = lws_adopt_socket_vhost(owner->library.host, socket);
    if (!adopted) { /* the library has closed it */
        worker_release(owner, &held);
        return;
    }
    connection *self = memory_take(1, sizeof *self);
    *self = (connection){.socket = adopted, .worker = owner, .ticket = held};
    chain_append(&owner->connections, &self->link);
    lws_set_opaque_user_data(adopted, self);
    connection_enter(self, PHASE_ASKING);
}

void connection_free(connection *self) {
    connection_unseat(self, REASON_LOST);
    response_free(&self->reply);
    worker_release(self->worker, &self->ticket);
    chain_remove(&self->link);
    lws_set_opaque_user_data(self->socket, NULL);
    free(self);
}

/* The library's timers are one sorted list, so each that is set costs as many steps as there are
 * others. We cancel them, and keep time in the sweep. */
void connection_enter(connection *self, connection_phase phase) {
    self->phase = phase;
    self->since_ms = uv_now(&self->worker->loop);
    lws_set_timeout(self->socket, NO_PENDING_TIMEOUT, 0);
}

/* LWS_WRITE_HTTP means "as they are": the library adds no header, so it leaves the bytes alone. */
bool connection_write(connection *self, const uint8_t *bytes, size_t size) {
    counter_add(&self->worker->tally.writes, 1);
    counter_add(&self->worker->tally.bytes_sent, (int64_t)size);
    return lws_write(self->socket, (uint8_t *)bytes, size, LWS_WRITE_HTTP) >= 0;
}

void connection_writable(connection *self) {
    self->is_blocked = false;
    if (self->phase == PHASE_VIEWING) {
        size_t size = 0;
        const uint8_t *owed = seat_settle(&self->seat, uv_now(&self->worker->loop), &size);
        if (size && !connection_write(self, owed, size)) {
            connection_unseat(self, REASON_LOST);
        }
    } else if (self->phase == PHASE_CLOSING && self->reply.head.size) {
        connection_write(self, self->reply.head.bytes, self->reply.head.size);
        response_free(&self->reply);
    }
}

/* The direct write. The library's manual allows writing only from its writable callback, which
 * takes several more system calls and doubles the cost of a frame. Its source allows it at any
 * time, given three things:
 *   - No Close has gone either way. The library would let data follow one; PHASE_CLOSING does not.
 *   - It holds no part of an earlier write. It would queue more without bound; this way a slow
 *     reader costs one write's worth, and its frames wait in the ring.
 *   - The socket is not a stream of HTTP/2. We do not offer that, but there the rest would not do.
 */
void connection_flush(connection *self) {
    struct lws *socket = self->socket;
    if (self->worker->shared->writes_directly && !lws_partial_buffered(socket) &&
        lws_get_network_wsi(socket) == socket) {
        connection_writable(self);
    } else if (!self->is_blocked) {
        self->is_blocked = true;
        self->since_ms = uv_now(&self->worker->loop);
        lws_callback_on_writable(socket);
    }
}

void connection_unseat(connection *self, reason why) {
    if (self->phase != PHASE_VIEWING) {
        return;
    }
    worker *owner = self->worker;
    if (why != REASON_SHUTTING_DOWN) {
        logger_write(owner->shared->settings.log, LEVEL_DEBUG, "viewer %u closed: %s",
                     (unsigned)self->seat.id, reason_describe(why)->name);
    }
    counter_add(&owner->tally.closes[why], 1);
    seat_leave(&self->seat);
    census_unseat(owner->shared->census, &self->ticket);
    self->reply = (response){0};
    connection_enter(self, PHASE_CLOSING);
}

/* We write the Close ourselves: the library's way sets one of its timers for each viewer. */
void connection_close(connection *self, reason why, const char *detail) {
    if (self->phase == PHASE_VIEWING) {
        connection_unseat(self, why);
        websocket_add_close(&self->reply.head, why, detail);
        connection_flush(self);
    }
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

static void sweep_viewer(connection *self, uint64_t now_ms, uint64_t silence_ms) {
    if (self->is_blocked && now_ms - self->since_ms >= silence_ms) {
        connection_close(self, REASON_STALLED, NULL);
    } else if (now_ms - self->seat.heard_ms >= silence_ms) {
        connection_close(self, REASON_SILENT, NULL);
    } else if (seat_tend(&self->seat, now_ms)) {
        fanout_queue(&self->worker->fanout, &self->seat);
    }
}

static void time_out_request(connection *self) {
    counter_add(&self->worker->tally.refusals[REASON_HANDSHAKE_TIMEOUT], 1);
    if (!self->worker->shared->certificate) {
        response_refuse_at_once(lws_get_socket_fd(self->socket), REASON_HANDSHAKE_TIMEOUT);
    }
    connection_enter(self, PHASE_CLOSING);
    connection_evict(self);
}

/* While it answers, the library reads nothing but still polls for it, so a peer that sends more and
 * takes nothing would keep the loop spinning. */
static bool has_unread_input(const connection *self) {
    char byte;
    return recv(lws_get_socket_fd(self->socket), &byte, 1, MSG_PEEK | MSG_DONTWAIT) >= 0;
}

void connection_sweep(connection *self, uint64_t now_ms) {
    const gateway_limits *limits = &self->worker->shared->settings.limits;
    uint64_t silence_ms = (uint64_t)limits->silence_s * MS_PER_S;
    uint64_t age_ms = now_ms - self->since_ms;
    switch (self->phase) {
    case PHASE_ASKING:
        if (age_ms >= (uint64_t)limits->handshake_s * MS_PER_S) {
            time_out_request(self);
        }
        break;
    case PHASE_ANSWERING:
        if (age_ms >= silence_ms || (age_ms >= ANSWER_STUCK_MS && has_unread_input(self))) {
            connection_evict(self);
        }
        break;
    case PHASE_VIEWING:
        sweep_viewer(self, now_ms, silence_ms);
        break;
    case PHASE_CLOSING:
        if (age_ms >= CLOSING_MS) {
            connection_evict(self);
        }
        break;
    }
}
