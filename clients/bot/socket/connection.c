#include "clients/bot/socket/connection.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "clients/bot/socket/framing.h"
#include "clients/bot/socket/handshake.h"

enum {
    CLOSE_CODE_BYTES = 2,
    CLOSE_NORMAL = 1000,
    CLOSE_NO_CODE = 1005,
    NARROW_RECEIVE_BYTES = 2048,
    BACKLOG_MAX_BYTES = 1 << 20,
};

typedef enum phase {
    PHASE_CONNECTING,
    PHASE_SECURING,
    PHASE_HANDSHAKING,
    PHASE_OPEN,
    PHASE_CLOSING,
    PHASE_ENDED,
} phase;

/* Needed only until the socket is open. */
typedef struct opening {
    uv_connect_t request;
    const struct addrinfo *route;
    char *target;
    bool narrow;
    handshake handshake;
} opening;

struct connection {
    uv_tcp_t socket;
    phase phase;
    dialer *dialer;
    const connection_listener *listener;
    void *owner;
    SSL *tls;
    framing framing;
    opening *opening;
    ending why;
};

typedef struct backlog {
    uv_write_t request;
    char bytes[];
} backlog;

static uv_stream_t *stream_of(connection *self) {
    return (uv_stream_t *)&self->socket;
}

/* ---- Ending ---- */

static void forget_opening(connection *self) {
    if (self->opening) {
        buffer_free(&self->opening->handshake.answer);
        free(self->opening->target);
        free(self->opening);
        self->opening = NULL;
    }
}

static void dial(connection *self);

static void on_socket_closed(uv_handle_t *handle) {
    connection *self = handle->data;
    if (self->phase == PHASE_CONNECTING) {
        dial(self);
        return;
    }
    self->listener->ended(self->owner, &self->why);
    forget_opening(self);
    framing_free(&self->framing);
    SSL_free(self->tls);
    free(self);
}

void connection_end(connection *self, ending why) {
    if (self->phase == PHASE_ENDED) {
        return;
    }
    self->why = self->phase == PHASE_CLOSING ? (ending){.kind = ENDING_LEFT} : why;
    self->phase = PHASE_ENDED;
    if (!uv_is_closing((uv_handle_t *)&self->socket)) {
        uv_close((uv_handle_t *)&self->socket, on_socket_closed);
    }
}

static void end_broken(connection *self, int error) {
    const char *cause = error == UV_EOF ? "the server hung up" : uv_strerror(error);
    bool maybe_tls = self->phase == PHASE_HANDSHAKING && !self->tls;
    connection_end(self, ending_failure("%s%s", cause,
                                        maybe_tls ? " before any answer (is it https://?)" : ""));
}

/* ---- Sending ---- */

static void on_backlog_written(uv_write_t *request, int error) {
    (void)error; /* reading finds the same break, after the server's last words */
    free(request);
}

/* Writes `wire` and empties it. Nearly always the kernel takes it all, and nothing is copied. */
static void transmit(connection *self, buffer *wire) {
    uv_buf_t all = uv_buf_init((char *)wire->bytes, (unsigned)wire->size);
    int result = wire->size > 0 ? uv_try_write(stream_of(self), &all, 1) : 0;
    size_t written = result > 0 ? (size_t)result : 0;
    if (written < wire->size && (result >= 0 || result == UV_EAGAIN)) {
        backlog *rest = memory_take(1, sizeof *rest + wire->size - written);
        uv_buf_t copy = uv_buf_init(rest->bytes, (unsigned)(wire->size - written));
        memcpy(copy.base, wire->bytes + written, copy.len);
        if (uv_write(&rest->request, stream_of(self), &copy, 1, on_backlog_written)) {
            free(rest);
        }
        if (uv_stream_get_write_queue_size(stream_of(self)) > BACKLOG_MAX_BYTES) {
            connection_end(self, ending_failure("the server has stopped reading"));
        }
    }
    buffer_clear(wire);
}

static void send_framed(connection *self) {
    dialer *via = self->dialer;
    if (self->tls) {
        tls_send(self->tls, &via->framed, &via->encrypted);
        buffer_clear(&via->framed);
    }
    transmit(self, self->tls ? &via->encrypted : &via->framed);
}

static void send_frame(connection *self, opcode kind, const uint8_t *payload, size_t size) {
    if (self->phase == PHASE_OPEN) {
        const uint8_t *mask = dialer_random(self->dialer, FRAMING_MASK_BYTES);
        framing_write(kind, payload, size, mask, &self->dialer->framed);
        send_framed(self);
    }
}

static void send_request(connection *self) {
    dialer *via = self->dialer;
    handshake *asking = &self->opening->handshake;
    asking->subprotocol = via->subprotocol;
    memcpy(asking->nonce, dialer_random(via, sizeof asking->nonce), sizeof asking->nonce);
    handshake_write(asking, &via->server, self->opening->target, &via->framed);
    self->phase = PHASE_HANDSHAKING;
    send_framed(self);
}

static void send_close(connection *self) {
    const uint8_t normal[CLOSE_CODE_BYTES] = {CLOSE_NORMAL >> 8, CLOSE_NORMAL & 0xff};
    send_frame(self, OPCODE_CLOSE, normal, sizeof normal);
}

void connection_send(connection *self, const uint8_t *bytes, size_t size) {
    send_frame(self, OPCODE_BINARY, bytes, size);
}

/* ---- Receiving ---- */

static ending read_close(const uint8_t *payload, size_t size) {
    if (size < CLOSE_CODE_BYTES) {
        return ending_make(ENDING_CLOSED, CLOSE_NO_CODE, "", 0);
    }
    return ending_make(ENDING_CLOSED, (unsigned)(payload[0] << 8 | payload[1]),
                       (const char *)payload + CLOSE_CODE_BYTES, size - CLOSE_CODE_BYTES);
}

static bool on_frame(void *owner, opcode kind, const uint8_t *payload, size_t size) {
    connection *self = owner;
    if (kind == OPCODE_PING) {
        send_frame(self, OPCODE_PONG, payload, size);
    } else if (kind == OPCODE_CLOSE) {
        send_close(self);
        connection_end(self, read_close(payload, size));
    } else if (kind != OPCODE_PONG && self->phase == PHASE_OPEN) {
        self->listener->message(self->owner, payload, size);
    }
    return self->phase != PHASE_ENDED;
}

static void receive_frames(connection *self, const uint8_t *bytes, size_t size) {
    const char *problem = framing_read(&self->framing, bytes, size, on_frame, self);
    if (problem) {
        connection_end(self, ending_failure("%s", problem));
    }
}

static void receive_answer(connection *self, const uint8_t *bytes, size_t size) {
    handshake *asked = &self->opening->handshake;
    ending why;
    handshake_status status = handshake_read(asked, bytes, size, &why);
    if (status == HANDSHAKE_ENDED) {
        connection_end(self, why);
    } else if (status == HANDSHAKE_ACCEPTED) {
        self->phase = PHASE_OPEN;
        receive_frames(self, asked->answer.bytes + asked->head_size,
                       asked->answer.size - asked->head_size);
        forget_opening(self);
    }
}

static void receive_plain(connection *self, const uint8_t *bytes, size_t size) {
    if (self->phase == PHASE_HANDSHAKING) {
        receive_answer(self, bytes, size);
    } else if (self->phase != PHASE_ENDED) {
        receive_frames(self, bytes, size);
    }
}

static void receive_encrypted(connection *self, const uint8_t *bytes, size_t size) {
    dialer *via = self->dialer;
    ending why;
    bool intact = tls_receive(self->tls, bytes, size, &via->decrypted, &via->encrypted, &why);
    transmit(self, &via->encrypted);
    if (intact && self->phase == PHASE_SECURING && tls_is_ready(self->tls)) {
        send_request(self);
    }
    if (via->decrypted.size > 0) {
        receive_plain(self, via->decrypted.bytes, via->decrypted.size);
        buffer_clear(&via->decrypted);
    }
    if (!intact) {
        connection_end(self, why);
    }
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    connection *self = handle->data;
    *room = uv_buf_init((char *)self->dialer->incoming, sizeof self->dialer->incoming);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    connection *self = stream->data;
    if (size < 0) {
        end_broken(self, (int)size);
    } else if (size > 0) {
        (self->tls ? receive_encrypted : receive_plain)(self, (uint8_t *)room->base, (size_t)size);
    }
}

void connection_stall(connection *self, bool stalled) {
    if (self->phase != PHASE_OPEN) {
        return;
    }
    if (stalled) {
        uv_read_stop(stream_of(self));
    } else {
        uv_read_start(stream_of(self), on_room_wanted, on_read);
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

/* ---- Connecting ---- */

/* A name such as localhost may stand for two addresses, with the server on only one of them. */
static void try_next_route(connection *self, int error) {
    self->opening->route = self->opening->route->ai_next;
    if (self->opening->route) {
        uv_close((uv_handle_t *)&self->socket, on_socket_closed);
    } else {
        connection_end(self, ending_failure("%s%s", uv_strerror(error),
                                            error == UV_EADDRNOTAVAIL
                                                ? " (no free local port, or no such local address)"
                                                : ""));
    }
}

static void on_connected(uv_connect_t *request, int error) {
    connection *self = request->handle->data;
    dialer *via = self->dialer;
    if (self->phase == PHASE_ENDED) {
        return;
    }
    if (error) {
        try_next_route(self, error);
        return;
    }
    via->route = self->opening->route;
    uv_tcp_nodelay(&self->socket, true);
    uv_read_start(stream_of(self), on_room_wanted, on_read);
    if (via->tls) {
        self->phase = PHASE_SECURING;
        self->tls = tls_begin(via->tls, via->server.host, &via->encrypted);
        transmit(self, &via->encrypted);
    } else {
        send_request(self);
    }
}

static void dial(connection *self) {
    const struct addrinfo *route = self->opening->route;
    int error = uv_tcp_init_ex(self->dialer->loop, &self->socket, (unsigned)route->ai_family);
    if (error) {
        uv_tcp_init(self->dialer->loop, &self->socket); /* cannot fail, and gives us one to close */
    }
    self->socket.data = self;
    if (self->opening->narrow) {
        /* Later would be too late: shrinking a window that has been offered drops packets. */
        uv_recv_buffer_size((uv_handle_t *)&self->socket, &(int){NARROW_RECEIVE_BYTES});
    }
    error = error ? error : dialer_bind(self->dialer, &self->socket);
    error = error ? error
                  : uv_tcp_connect(&self->opening->request, &self->socket, route->ai_addr,
                                   on_connected);
    if (error) {
        try_next_route(self, error);
    }
}

connection *connection_open(dialer *via, const char *target, bool narrow,
                            const connection_listener *listener, void *owner) {
    connection *self = memory_take(1, sizeof *self);
    self->dialer = via;
    self->listener = listener;
    self->owner = owner;
    self->opening = memory_take(1, sizeof *self->opening);
    self->opening->route = via->route;
    self->opening->target = memory_copy_text(target);
    self->opening->narrow = narrow;
    dial(self);
    return self;
}
