#include "gateway/net/transport.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <openssl/err.h>

#include "base/buffer.h"
#include "base/memory.h"

/* What each frame reads comes first, to share a cache line. */
struct transport {
    SSL *tls;
    buffer unsent;
    size_t unsent_start;
    int socket;
    int events; /* those that `poll` is waiting for */
    bool wants_input, wants_call, has_failed;
    bool handshake_is_blocked; /* TLS cannot read on until it has written */
    transport_callback *on_ready;
    void *owner;
    uv_poll_t poll;
};

static void on_poll(uv_poll_t *poll, int status, int events);

/* Each change costs system calls, so none is made that is not needed. */
static void update_poll(transport *self) {
    bool reads = self->wants_input && !self->handshake_is_blocked;
    bool writes = self->unsent.size || self->wants_call || self->handshake_is_blocked;
    int events = (reads ? UV_READABLE : 0) | (writes ? UV_WRITABLE : 0);
    if (events != self->events) {
        self->events = events;
        uv_poll_start(&self->poll, events, on_poll);
    }
}

static void fail(transport *self) {
    self->has_failed = true;
    self->handshake_is_blocked = false;
    buffer_free(&self->unsent);
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

/* OpenSSL judges a call by the thread's queue of errors, so the queue is always left empty. */
static int take_tls_error(const transport *self, int result) {
    int error = SSL_get_error(self->tls, result);
    ERR_clear_error();
    return error;
}

/* Returns how much was taken. */
static size_t send_some(transport *self, const uint8_t *bytes, size_t size) {
    if (!self->tls) {
        ssize_t sent = send(self->socket, bytes, size, 0);
        self->has_failed = sent < 0 && !would_block();
        return sent < 0 ? 0 : (size_t)sent;
    }
    size_t total = 0;
    for (size_t sent; total < size; total += sent) {
        if (!SSL_write_ex(self->tls, bytes + total, size - total, &sent)) {
            self->has_failed = take_tls_error(self, 0) != SSL_ERROR_WANT_WRITE;
            break;
        }
    }
    return total;
}

static void send_unsent(transport *self) {
    self->unsent_start += send_some(self, self->unsent.bytes + self->unsent_start,
                                    self->unsent.size - self->unsent_start);
    if (self->has_failed || self->unsent_start == self->unsent.size) {
        buffer_free(&self->unsent);
    }
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    transport *self = poll->data;
    if (status < 0) {
        self->events = 0; /* libuv has stopped polling */
        fail(self);
    } else if (self->unsent.size && (events & UV_WRITABLE)) {
        send_unsent(self);
    }
    self->wants_call = self->handshake_is_blocked = false;
    update_poll(self);
    self->on_ready(self->owner);
}

transport *transport_open(uv_loop_t *loop, int socket, SSL *tls) {
    transport *self = memory_take(1, sizeof *self);
    *self = (transport){.socket = socket, .tls = tls};
    if (uv_poll_init_socket(loop, &self->poll, socket) != 0 || (tls && !SSL_set_fd(tls, socket))) {
        abort(); /* out of memory */
    }
    self->poll.data = self;
    if (tls) {
        SSL_set_accept_state(tls);
        SSL_set_mode(tls, SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER |
                              SSL_MODE_RELEASE_BUFFERS);
        SSL_clear_mode(tls, SSL_MODE_AUTO_RETRY); /* or records with no data could hold a read */
    }
    return self;
}

void transport_set_owner(transport *self, transport_callback *on_ready, void *owner) {
    self->on_ready = on_ready;
    self->owner = owner;
}

static void free_transport(uv_handle_t *poll) {
    transport *self = poll->data;
    buffer_free(&self->unsent);
    free(self);
}

int transport_release(transport *self) {
    assert(!self->tls);
    uv_close((uv_handle_t *)&self->poll, free_transport);
    return self->socket;
}

static void end_tls(transport *self) {
    if (self->tls && !self->has_failed && !self->unsent.size && SSL_is_init_finished(self->tls)) {
        SSL_shutdown(self->tls);
        ERR_clear_error();
    }
    SSL_free(self->tls);
    self->tls = NULL;
}

void transport_close(transport *self) {
    end_tls(self);
    close(transport_release(self));
}

void transport_end_output(transport *self) {
    end_tls(self); /* what is read from now on is only thrown away */
    shutdown(self->socket, SHUT_WR);
}

static ssize_t read_tls(transport *self, char *bytes) {
    int size = SSL_read(self->tls, bytes, TRANSPORT_READ_BYTES);
    if (size > 0) {
        return size;
    }
    bool is_http = ERR_GET_REASON(ERR_peek_error()) == SSL_R_HTTP_REQUEST;
    switch (take_tls_error(self, size)) {
    case SSL_ERROR_WANT_WRITE:
        self->handshake_is_blocked = true;
        update_poll(self);
        return 0;
    case SSL_ERROR_WANT_READ:
        return 0;
    case SSL_ERROR_ZERO_RETURN:
        return TRANSPORT_ENDED;
    default:
        if (is_http) {
            end_tls(self);
            return TRANSPORT_NOT_TLS;
        }
        fail(self);
        return TRANSPORT_ENDED;
    }
}

ssize_t transport_read(transport *self, char bytes[TRANSPORT_READ_BYTES]) {
    if (self->has_failed) {
        return TRANSPORT_ENDED;
    }
    if (self->tls) {
        return read_tls(self, bytes);
    }
    ssize_t size = recv(self->socket, bytes, TRANSPORT_READ_BYTES, 0);
    if (size < 0 && would_block()) {
        return 0;
    }
    return size > 0 ? size : TRANSPORT_ENDED;
}

bool transport_write(transport *self, const void *bytes, size_t size) {
    size_t sent = 0;
    if (size && !self->has_failed && !self->unsent.size) {
        sent = send_some(self, bytes, size);
        self->unsent_start = 0;
    }
    if (sent < size && !self->has_failed) {
        buffer_add(&self->unsent, (const uint8_t *)bytes + sent, size - sent);
        update_poll(self);
    }
    return !self->has_failed;
}

bool transport_is_blocked(const transport *self) {
    return self->unsent.size > 0;
}

void transport_want_input(transport *self, bool wants) {
    self->wants_input = wants;
    update_poll(self);
}

void transport_call_again(transport *self) {
    self->wants_call = true;
    update_poll(self);
}

bool transport_is_tls(const transport *self) {
    return self->tls != NULL;
}

int transport_socket(const transport *self) {
    return self->socket;
}
