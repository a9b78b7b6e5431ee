#include "gateway/http/http_server.h"

#include <errno.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"

enum { SWEEP_MS = 500, REQUEST_S = 10, STALL_S = 60 };

struct http_server {
    int listener;
    unsigned most_clients;
    uv_poll_t arrivals;
    uv_timer_t sweep; /* runs only while there are clients, or accepting is at rest */
    http_pool pool;
    counters counters; /* not reported: the metrics are those of the public listener */
};

static void on_arrival(uv_poll_t *arrivals, int status, int events);

static void sweep(uv_timer_t *timer) {
    http_server *self = timer->data;
    http_pool_check_timeouts(&self->pool);
    if (!uv_is_active((uv_handle_t *)&self->arrivals)) {
        uv_poll_start(&self->arrivals, UV_READABLE, on_arrival);
    }
    if (self->pool.count == 0) {
        uv_timer_stop(timer);
    }
}

/* A client that there is no place or descriptor for waits in the backlog, until the next sweep. */
static void on_arrival(uv_poll_t *arrivals, int status, int events) {
    (void)status, (void)events;
    http_server *self = arrivals->data;
    if (!uv_is_active((uv_handle_t *)&self->sweep)) {
        uv_timer_start(&self->sweep, sweep, SWEEP_MS, SWEEP_MS);
    }
    bool has_room = self->pool.count < self->most_clients || http_pool_make_room(&self->pool);
    int socket = has_room ? accept(self->listener, NULL, NULL) : -1;
    if (socket >= 0) {
        const int yes = 1;
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
        http_connection_open(&self->pool, transport_open(arrivals->loop, socket, NULL), NULL);
    } else if (!has_room || (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)) {
        uv_poll_stop(arrivals);
    }
}

http_server *http_server_open(uv_loop_t *loop, int listener, const http_server_settings *settings) {
    http_server *self = memory_take(1, sizeof *self);
    self->listener = listener;
    self->most_clients = settings->most_clients;
    self->pool = (http_pool){.loop = loop,
                             .counters = &self->counters,
                             .handle = settings->handle,
                             .context = settings->context,
                             .most_body_bytes = settings->most_body_bytes,
                             .request_s = REQUEST_S,
                             .stall_s = STALL_S};
    http_pool_init(&self->pool);
    uv_timer_init(loop, &self->sweep);
    uv_poll_init_socket(loop, &self->arrivals, listener);
    self->sweep.data = self->arrivals.data = self;
    uv_poll_start(&self->arrivals, UV_READABLE, on_arrival);
    return self;
}

static void free_server(uv_handle_t *sweep) {
    free(sweep->data);
}

static void close_sweep(uv_handle_t *arrivals) {
    http_server *self = arrivals->data;
    uv_close((uv_handle_t *)&self->sweep, free_server);
}

void http_server_close(http_server *self) {
    http_pool_close(&self->pool);
    uv_timer_stop(&self->sweep);
    uv_close((uv_handle_t *)&self->arrivals, close_sweep);
    close(self->listener);
}
