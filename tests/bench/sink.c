/* The receiving end, the same for every server: meadow-bot's WebSocket client, counting messages.
 * It takes orders on standard input, a line each, and exits at the end of them:
 *
 *     /path?query    open one more connection
 *     count          print the counts so far, as a line of JSON */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"
#include "clients/bot/session.h"
#include "clients/bot/socket/connection.h"

typedef struct sink {
    session session;
    const char *reply; /* to each connection's first message; may be NULL */
    uv_pipe_t orders;
    char chunk[4096];
    buffer order;
    uint64_t joined, ended, messages, bytes;
} sink;

typedef struct receiver {
    sink *sink;
    connection *socket;
    bool joined;
} receiver;

/* libwebsockets reads with recv(), which /proc does not count, so ours stands in for libc's. Under
 * TLS it is not called, and the server's own count of writes has to do. */
static uint64_t read_count;

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's names are reserved
ssize_t recv(int descriptor, void *bytes, size_t size, int flags) {
    ssize_t received = recvfrom(descriptor, bytes, size, flags, NULL, NULL);
    read_count += received > 0;
    return received;
}

static void on_message(void *owner, const uint8_t *bytes, size_t size) {
    (void)bytes;
    receiver *self = owner;
    sink *all = self->sink;
    all->messages++;
    all->bytes += size;
    if (!self->joined) {
        self->joined = true;
        all->joined++;
        if (all->reply) {
            connection_send(self->socket, (const uint8_t *)all->reply, strlen(all->reply));
        }
    }
}

static void on_ended(void *owner, const ending *why) {
    receiver *self = owner;
    if (self->sink->ended++ == 0) {
        session_explain(&self->sink->session, why);
    }
    free(self);
}

static void run_command(sink *self, const char *order) {
    static const connection_listener LISTENER = {.message = on_message, .ended = on_ended};
    if (strcmp(order, "count") == 0) {
        printf("{\"time\":%.6f,\"joined\":%" PRIu64 ",\"ended\":%" PRIu64 ",\"messages\":%" PRIu64
               ",\"bytes\":%" PRIu64 ",\"reads\":%" PRIu64 "}\n",
               session_now_s(), self->joined, self->ended, self->messages, self->bytes, read_count);
        fflush(stdout);
    } else {
        receiver *added = memory_take(1, sizeof *added);
        added->sink = self;
        added->socket = connection_open(&self->session.dialer, order, false, &LISTENER, added);
    }
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *room) {
    (void)suggested;
    sink *self = handle->data;
    *room = uv_buf_init(self->chunk, sizeof self->chunk);
}

static void on_orders(uv_stream_t *stream, ssize_t size, const uv_buf_t *room) {
    sink *self = stream->data;
    if (size < 0) {
        uv_stop(stream->loop);
    }
    for (ssize_t i = 0; i < size; i++) {
        if (room->base[i] == '\n') {
            run_command(self, buffer_text(&self->order));
            buffer_clear(&self->order);
        } else {
            buffer_add(&self->order, &room->base[i], 1);
        }
    }
}

int main(int argc, char **argv) {
    static sink self;
    unsigned most = 1;
    option options[] = {
        OPTION_TEXT("subprotocol", "NAME", &self.session.dialer.subprotocol, "ask for this one"),
        OPTION_TEXT("reply", "BYTES", &self.reply, "send these after the first message"),
        SESSION_OPTIONS(&self.session),
        OPTION_WHOLE("most", "N", &most, 1, 1e6, "connections to make room for"),
    };
    command_line line = {
        .command = "bench_sink",
        .usage = "URL",
        .about = "Counts WebSocket messages for tests/bench/run.",
        .options = options,
        .option_count = sizeof options / sizeof *options,
        .least_operands = 1,
        .most_operands = 1,
    };
    if (!command_line_parse(&line, argc, argv)) {
        return line.exit_status;
    }
    self.session.dialer.capacity = most;
    int status = session_open(&self.session, &line);
    free(line.operands.items);
    if (status == EXIT_SUCCESS) {
        uv_pipe_init(&self.session.loop, &self.orders, false);
        uv_pipe_open(&self.orders, STDIN_FILENO);
        self.orders.data = &self;
        uv_read_start((uv_stream_t *)&self.orders, on_room_wanted, on_orders);
        uv_run(&self.session.loop, UV_RUN_DEFAULT);
    }
    return status;
}
