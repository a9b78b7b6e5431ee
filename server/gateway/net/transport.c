#include "gateway/net/transport.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"

enum { PARTS = 2 }; /* of one write */

/* What each frame reads comes first, to share cache lines. */
struct transport {
    buffer unsent; /* as it goes on the wire */
    size_t unsent_start;
    int socket;
    int events; /* those that `poll` is waiting for */
    bool wants_input, wants_call;
    bool has_failed, peer_has_closed;
    tls_session tls;
    transport_callback *on_ready;
    void *owner;
    uv_poll_t poll;
};

static void on_poll(uv_poll_t *poll, int status, int events);

/* Each change costs system calls, so none is made that is not needed. */
static void update_poll(transport *self) {
    bool writes = self->unsent.size || self->wants_call;
    int events = (self->wants_input ? UV_READABLE : 0) | (writes ? UV_WRITABLE : 0);
    if (events != self->events) {
        self->events = events;
        uv_poll_start(&self->poll, events, on_poll);
    }
}

static void drop_unsent(transport *self) {
    buffer_free(&self->unsent);
    self->unsent_start = 0;
}

static void fail(transport *self) {
    self->has_failed = true;
    drop_unsent(self);
}

static bool would_block(void) {
    return errno == EAGAIN || errno == EINTR;
}

/* How much a send took, given what it returned. */
static size_t count_sent(transport *self, ssize_t result) {
    if (result < 0 && !would_block()) {
        fail(self);
    }
    return result < 0 ? 0 : (size_t)result;
}

static void send_unsent(transport *self) {
    if (self->unsent.size == 0) {
        return;
    }
    const uint8_t *rest = self->unsent.bytes + self->unsent_start;
    size_t size = self->unsent.size - self->unsent_start;
    size_t sent = count_sent(self, send(self->socket, rest, size, 0));
    self->unsent_start += sent;
    if (sent == size) {
        drop_unsent(self);
    }
}

static void on_poll(uv_poll_t *poll, int status, int events) {
    transport *self = poll->data;
    if (status < 0) {
        self->events = 0; /* libuv has stopped polling */
        fail(self);
    } else if (events & UV_WRITABLE) {
        send_unsent(self);
    }
    self->wants_call = false;
    update_poll(self);
    self->on_ready(self->owner);
}

transport *transport_open(uv_loop_t *loop, int socket, certificate *identity) {
    transport *self = memory_take(1, sizeof *self);
    *self = (transport){.socket = socket};
    if (uv_poll_init_socket(loop, &self->poll, socket) != 0) {
        abort(); /* out of memory */
    }
    self->poll.data = self;
    if (identity) {
        tls_session_begin(&self->tls, identity, &self->unsent);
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
    assert(!transport_is_tls(self));
    uv_close((uv_handle_t *)&self->poll, free_transport);
    return self->socket;
}

static void end_tls(transport *self) {
    if (!self->has_failed && !self->peer_has_closed && !self->unsent.size) {
        tls_session_say_goodbye(&self->tls);
        send_unsent(self);
        drop_unsent(self);
    }
    tls_session_free(&self->tls);
}

void transport_close(transport *self) {
    end_tls(self);
    close(transport_release(self));
}

void transport_end_output(transport *self) {
    end_tls(self); /* what is read from now on is only thrown away */
    shutdown(self->socket, SHUT_WR);
}

static bool has_ended(const transport *self) {
    return self->has_failed || self->tls.phase == TLS_CLOSED_BY_PEER;
}

static ssize_t receive(transport *self, char *bytes, size_t room) {
    ssize_t size = recv(self->socket, bytes, room, 0);
    if (size < 0 && would_block()) {
        return 0;
    }
    self->peer_has_closed = size <= 0;
    return size > 0 ? size : TRANSPORT_ENDED;
}

static ssize_t read_tls(transport *self, char text[TRANSPORT_READ_BYTES]) {
    char records[TRANSPORT_READ_BYTES - TLS_RECORD_BYTES];
    ssize_t received = receive(self, records, sizeof records);
    if (received <= 0) {
        return received;
    }
    string_view input = {records, (size_t)received};
    size_t size = tls_session_decrypt(&self->tls, input, text, TRANSPORT_READ_BYTES);
    if (self->tls.phase == TLS_MISTAKEN) {
        tls_session_free(&self->tls);
        return TRANSPORT_NOT_TLS;
    }
    send_unsent(self); /* our part of a handshake, or an alert */
    if (self->tls.phase == TLS_BROKEN) {
        fail(self);
    }
    if (size == 0 && has_ended(self)) {
        return TRANSPORT_ENDED;
    }
    self->wants_call |= has_ended(self); /* for the read that says so */
    update_poll(self);
    return (ssize_t)size;
}

ssize_t transport_read(transport *self, char bytes[TRANSPORT_READ_BYTES]) {
    if (has_ended(self)) {
        return TRANSPORT_ENDED;
    }
    return transport_is_tls(self) ? read_tls(self, bytes)
                                  : receive(self, bytes, TRANSPORT_READ_BYTES);
}

static void write_tls(transport *self, const struct iovec parts[PARTS]) {
    bool was_blocked = transport_is_blocked(self);
    for (int i = 0; i < PARTS; i++) {
        if (parts[i].iov_len &&
            !tls_session_encrypt(&self->tls, parts[i].iov_base, parts[i].iov_len)) {
            fail(self);
        }
    }
    if (!was_blocked) {
        send_unsent(self);
    }
}

/* Only what the kernel does not take is copied. */
static void write_plain(transport *self, struct iovec parts[PARTS]) {
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = PARTS};
    size_t sent =
        transport_is_blocked(self) ? 0 : count_sent(self, sendmsg(self->socket, &message, 0));
    for (int i = 0; i < PARTS && !self->has_failed; i++) {
        size_t gone = sent < parts[i].iov_len ? sent : parts[i].iov_len;
        sent -= gone;
        if (gone < parts[i].iov_len) {
            buffer_add(&self->unsent, (uint8_t *)parts[i].iov_base + gone, parts[i].iov_len - gone);
        }
    }
}

bool transport_write_both(transport *self, const void *head, size_t head_size, const void *body,
                          size_t body_size) {
    struct iovec parts[PARTS] = {{(void *)head, head_size}, {(void *)body, body_size}};
    if (self->has_failed || head_size + body_size == 0) {
        return !self->has_failed;
    }
    if (transport_is_tls(self)) {
        write_tls(self, parts);
    } else {
        write_plain(self, parts);
    }
    update_poll(self);
    return !self->has_failed;
}

bool transport_write(transport *self, const void *bytes, size_t size) {
    return transport_write_both(self, NULL, 0, bytes, size);
}

void transport_fetch(const transport *self) {
    __builtin_prefetch(&self->unsent);
    __builtin_prefetch(&self->tls.phase);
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
    return self->tls.library != NULL;
}

int transport_socket(const transport *self) {
    return self->socket;
}
