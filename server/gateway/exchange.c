#include "gateway/exchange.h"

#include <string.h>
#include <strings.h>
#include <sys/socket.h>

#include <libwebsockets.h>

#include "gateway/admission.h"
#include "gateway/routes.h"
#include "gateway/worker.h"

enum {
    BODY_PIECE_BYTES = 32 * 1024,

    /* Left alone, the kernel would hold 4 MB for a stalled viewer: half an hour of frames. */
    VIEWER_SEND_BUFFER_BYTES = 16 * 1024,
    DOWNLOAD_SEND_BUFFER_BYTES = 128 * 1024,
};

static void set_send_buffer(const connection *self, int bytes) {
    setsockopt(lws_get_socket_fd(self->socket), SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
}

static void count_refusal(const connection *self, reason why) {
    counter_add(&self->worker->tally.refusals[why], 1);
    logger_write(self->worker->shared->settings.log, LEVEL_DEBUG, "refused a request: %s",
                 reason_describe(why)->name);
}

bool exchange_allows_upgrade(connection *self, const char *protocol) {
    worker *owner = self->worker;
    request asked = request_read(self->socket, &owner->texts);
    if (self->phase != PHASE_ASKING || strcasecmp(protocol, "websocket") != 0 ||
        asked.method != METHOD_GET || strcmp(asked.path, ADMISSION_PATH) != 0) {
        return false;
    }
    reason why = admission_judge(owner->shared, &asked, &self->ticket, &owner->admitted);
    if (why != REASON_NONE) {
        count_refusal(self, why);
        response_refuse(&self->reply, why);
    }
    return why == REASON_NONE;
}

void exchange_seat(connection *self) {
    worker *owner = self->worker;
    set_send_buffer(self, VIEWER_SEND_BUFFER_BYTES);
    connection_enter(self, PHASE_VIEWING);
    seat_take(&self->seat, owner, &owner->admitted, self->ticket.form);
    counter_add(&owner->tally.joined, 1);
    fanout_queue(&owner->fanout, &self->seat);
}

bool exchange_answer(connection *self) {
    worker *owner = self->worker;
    if (self->reply.head.size == 0) { /* else a handshake has been refused */
        request asked = request_read(self->socket, &owner->texts);
        reason why = routes_answer(owner->shared, &asked, &self->reply);
        if (why != REASON_NONE) {
            count_refusal(self, why);
        }
    }
    if (self->reply.body_size > DOWNLOAD_SEND_BUFFER_BYTES) {
        set_send_buffer(self, DOWNLOAD_SEND_BUFFER_BYTES);
    }
    counter_add(&owner->tally.answered, 1);
    return exchange_continue(self);
}

/* A piece at a time, because the library copies whatever the kernel does not take. */
bool exchange_continue(connection *self) {
    response *reply = &self->reply;
    size_t size = reply->body_size < BODY_PIECE_BYTES ? reply->body_size : BODY_PIECE_BYTES;
    if (size) {
        buffer_add(&reply->head, reply->body, size);
        reply->body += size;
        reply->body_size -= size;
    }
    bool has_failed =
        reply->head.size && !connection_write(self, reply->head.bytes, reply->head.size);
    buffer_free(&reply->head);
    if (has_failed || (reply->body_size == 0 && !lws_partial_buffered(self->socket))) {
        return false;
    }
    connection_enter(self, PHASE_ANSWERING);
    lws_callback_on_writable(self->socket);
    return true;
}
