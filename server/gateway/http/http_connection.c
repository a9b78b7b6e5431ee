#include "gateway/http/http_connection.h"

#include <assert.h>
#include <stdlib.h>
#include <sys/socket.h>

#include "base/memory.h"
#include "gateway/http/request_parser.h"

enum {
    MS_PER_S = 1000,
    IDLE_S = 5, /* enough for a page to ask for all its files */
    LINGERING_MS = 2000,
    PIECE_BYTES = 64 * 1024,

    /* Left alone, the kernel would hold 4 MB for a peer that asks and does not read. */
    SEND_BUFFER_BYTES = 128 * 1024,

    STEPS_IN_TURN = 16, /* then other connections, and frames, have the loop */
};

typedef enum http_state {
    STATE_IDLE,      /* between two requests */
    STATE_READING,   /* `parser` has part of a request */
    STATE_HANDLING,  /* the handler owes an answer */
    STATE_WRITING,   /* `reply` is on its way */
    STATE_LINGERING, /* closing on unread input would send a reset, which can overtake the answer */
    STATE_CLOSED,
} http_state;

struct http_connection {
    http_pool *pool;
    TAILQ_ENTRY(http_connection) link;
    transport *stream; /* NULL once it has left the pool */
    void *data;

    http_state state;
    uint64_t since_ms; /* when the state began, or an answer last moved */
    bool is_advancing, may_read, has_sent_continue;
    bool is_last; /* no request will be read after this one */
    size_t sent_bytes;

    buffer unread; /* what came after the request */
    size_t unread_start;
    request_parser parser;
    request req;
    response reply;
};

static void enter(http_connection *self, http_state state) {
    self->state = state;
    self->since_ms = uv_now(self->pool->loop);
    TAILQ_REMOVE(&self->pool->connections, self, link);
    TAILQ_INSERT_TAIL(&self->pool->connections, self, link);
}

static transport *leave_pool(http_connection *self) {
    transport *stream = self->stream;
    self->stream = NULL;
    TAILQ_REMOVE(&self->pool->connections, self, link);
    self->pool->count--;
    return stream;
}

static void free_if_closed(http_connection *self) {
    if (self->state == STATE_CLOSED && !self->is_advancing) {
        request_parser_free(&self->parser);
        response_free(&self->reply);
        buffer_free(&self->unread);
        free(self);
    }
}

/* One that is owed an answer stays in memory until it has it. */
static void close_connection(http_connection *self) {
    transport_close(leave_pool(self));
    if (self->pool->on_closed) {
        self->pool->on_closed(self->pool->context, self->data);
    }
    if (self->state != STATE_HANDLING) {
        self->state = STATE_CLOSED;
    }
    free_if_closed(self);
}

static void handle_request(http_connection *self) {
    self->req = request_parser_finish(&self->parser);
    self->is_last |= !self->req.keeps_alive;
    enter(self, STATE_HANDLING);
    self->pool->handle(self->pool->context, self, &self->req);
}

static size_t parse(http_connection *self, const void *bytes, size_t size) {
    static const char CONTINUE[] = "HTTP/1.1 100 Continue\r\n\r\n";
    if (self->state == STATE_IDLE) {
        enter(self, STATE_READING);
    }
    size_t taken = request_parser_add(&self->parser, bytes, size);
    if (!self->has_sent_continue && request_parser_awaits_continue(&self->parser)) {
        self->has_sent_continue = true;
        transport_write(self->stream, CONTINUE, sizeof CONTINUE - 1);
    }
    return taken;
}

static void parse_unread(http_connection *self) {
    self->unread_start += parse(self, self->unread.bytes + self->unread_start,
                                self->unread.size - self->unread_start);
    if (self->unread_start == self->unread.size) {
        buffer_free(&self->unread);
        self->unread_start = 0;
    }
}

/* One read in a turn: if there is more, the loop calls again. */
static void read_and_parse(http_connection *self) {
    char bytes[TRANSPORT_READ_BYTES];
    ssize_t size = transport_read(self->stream, bytes);
    self->may_read = false;
    if (size == TRANSPORT_NOT_TLS) {
        request_parser_fail(&self->parser, REASON_HTTPS_REQUIRED);
    } else if (size == TRANSPORT_ENDED) {
        close_connection(self);
    } else if (size > 0 && self->state != STATE_LINGERING) {
        size_t taken = parse(self, bytes, (size_t)size);
        buffer_add(&self->unread, bytes + taken, (size_t)size - taken);
    }
}

/* This and the other steps return whether there may be more to do at once. */
static bool step_reading(http_connection *self) {
    if (self->parser.is_done) {
        handle_request(self);
    } else if (self->unread.size) {
        parse_unread(self);
    } else if (self->may_read) {
        read_and_parse(self);
    } else {
        return false;
    }
    return true;
}

static void count_write(http_connection *self, size_t size) {
    if (self->sent_bytes <= SEND_BUFFER_BYTES && self->sent_bytes + size > SEND_BUFFER_BYTES) {
        const int most = SEND_BUFFER_BYTES;
        setsockopt(transport_socket(self->stream), SOL_SOCKET, SO_SNDBUF, &most, sizeof most);
    }
    self->sent_bytes += size;
    counter_add(&self->pool->counters->writes, 1);
    counter_add(&self->pool->counters->bytes_sent, (int64_t)size);
}

/* The head goes in one write with the first piece of the body. */
static void send_piece(http_connection *self) {
    response *reply = &self->reply;
    const uint8_t *piece = reply->body;
    size_t size = reply->body_size < PIECE_BYTES ? reply->body_size : PIECE_BYTES;
    if (size) {
        reply->body += size;
        reply->body_size -= size;
    }
    buffer head = {0};
    if (reply->status) {
        response_write_head(reply, self->is_last ? 0 : IDLE_S, &head);
        reply->status = 0;
    }
    count_write(self, head.size + size);
    enter(self, STATE_WRITING);
    if (!transport_write_both(self->stream, head.bytes, head.size, piece, size)) {
        close_connection(self);
    }
    buffer_free(&head);
}

static void end_exchange(http_connection *self) {
    bool may_be_sending = self->req.fault != REASON_NONE || self->req.keeps_alive ||
                          self->req.asks_upgrade || self->unread.size;
    response_free(&self->reply);
    request_parser_free(&self->parser);
    request_parser_init(&self->parser, self->pool->most_body_bytes);
    self->has_sent_continue = false;
    if (!self->is_last) {
        enter(self, STATE_IDLE);
    } else if (may_be_sending) {
        transport_end_output(self->stream);
        enter(self, STATE_LINGERING);
    } else {
        close_connection(self);
    }
}

static bool step_writing(http_connection *self) {
    if (transport_is_blocked(self->stream)) {
        return false;
    }
    if (self->reply.status || self->reply.body_size) {
        send_piece(self);
    } else {
        end_exchange(self);
    }
    return true;
}

static bool step(http_connection *self) {
    switch (self->state) {
    case STATE_IDLE:
    case STATE_READING:
        return step_reading(self);
    case STATE_WRITING:
        return step_writing(self);
    case STATE_LINGERING:
        if (self->may_read) {
            read_and_parse(self);
        }
        return false;
    default:
        return false;
    }
}

static void advance(void *connection) {
    http_connection *self = connection;
    self->is_advancing = self->may_read = true;
    int steps = 0;
    while (steps < STEPS_IN_TURN && step(self)) {
        steps++;
    }
    self->is_advancing = false;
    if (self->stream) {
        transport_want_input(self->stream,
                             self->state != STATE_HANDLING && self->state != STATE_WRITING);
        if (steps == STEPS_IN_TURN) {
            transport_call_again(self->stream);
        }
    }
    free_if_closed(self);
}

void http_connection_open(http_pool *pool, transport *stream, void *data) {
    http_connection *self = memory_take(1, sizeof *self);
    *self = (http_connection){.pool = pool, .stream = stream, .data = data};
    request_parser_init(&self->parser, pool->most_body_bytes);
    TAILQ_INSERT_TAIL(&pool->connections, self, link);
    pool->count++;
    enter(self, STATE_READING);
    transport_set_owner(stream, advance, self);
    advance(self);
}

void *http_connection_data(const http_connection *self) {
    return self->data;
}

bool http_connection_is_tls(const http_connection *self) {
    return transport_is_tls(self->stream);
}

void http_connection_respond(http_connection *self, response *reply) {
    assert(self->state == STATE_HANDLING && reply->status);
    self->reply = *reply;
    *reply = (response){0};
    if (!self->stream) {
        self->state = STATE_CLOSED;
        free_if_closed(self);
        return;
    }
    self->is_last |= self->reply.closes;
    if (self->req.method == METHOD_HEAD) {
        self->reply.body_size = 0;
    }
    counter_add(&self->pool->counters->answered, 1);
    enter(self, STATE_WRITING);
    if (!self->is_advancing) {
        transport_call_again(self->stream); /* so that a late answer never calls the handler */
    }
}

transport *http_connection_hand_over(http_connection *self, buffer *unread) {
    assert(self->state == STATE_HANDLING && self->stream);
    if (self->unread.size) {
        buffer_add(unread, self->unread.bytes + self->unread_start,
                   self->unread.size - self->unread_start);
    }
    transport *stream = leave_pool(self);
    self->state = STATE_CLOSED;
    free_if_closed(self);
    return stream;
}

/* Or the kernel would go on offering what it holds to a peer that takes nothing. */
static void reset_connection(http_connection *self) {
    const struct linger at_once = {.l_onoff = 1};
    setsockopt(transport_socket(self->stream), SOL_SOCKET, SO_LINGER, &at_once, sizeof at_once);
    close_connection(self);
}

static void check_timeout(http_connection *self, uint64_t age_ms) {
    const http_pool *pool = self->pool;
    if (self->state == STATE_READING && age_ms >= (uint64_t)pool->request_s * MS_PER_S) {
        request_parser_fail(&self->parser, REASON_HANDSHAKE_TIMEOUT);
        advance(self);
    } else if (self->state == STATE_WRITING && age_ms >= (uint64_t)pool->stall_s * MS_PER_S) {
        reset_connection(self);
    } else if ((self->state == STATE_IDLE && age_ms >= (uint64_t)IDLE_S * MS_PER_S) ||
               (self->state == STATE_LINGERING && age_ms >= LINGERING_MS)) {
        close_connection(self);
    }
}

void http_pool_init(http_pool *self) {
    TAILQ_INIT(&self->connections);
    self->count = 0;
}

void http_pool_check_timeouts(http_pool *self) {
    uint64_t now_ms = uv_now(self->loop);
    for (http_connection *each = TAILQ_FIRST(&self->connections), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        check_timeout(each, now_ms - each->since_ms);
    }
}

bool http_pool_make_room(http_pool *self) {
    http_connection *each;
    TAILQ_FOREACH(each, &self->connections, link) {
        if (each->state != STATE_HANDLING) {
            close_connection(each);
            return true;
        }
    }
    return false;
}

void http_pool_drain(http_pool *self) {
    for (http_connection *each = TAILQ_FIRST(&self->connections), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        each->is_last = true;
        if (each->state != STATE_HANDLING && each->state != STATE_WRITING) {
            close_connection(each);
        }
    }
}

void http_pool_close(http_pool *self) {
    for (http_connection *each = TAILQ_FIRST(&self->connections), *next; each; each = next) {
        next = TAILQ_NEXT(each, link);
        close_connection(each);
    }
}
