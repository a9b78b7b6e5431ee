#include "gateway/workers/acceptor.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <unistd.h>

#include "gateway/http/response.h"

enum {
    REST_MS = 100,
    ACCEPTING_NS = 2 * 1000 * 1000, /* then frames have the loop */
};

static worker *least_busy(const acceptor *self) {
    worker *least = self->workers[0];
    for (unsigned i = 1; i < self->worker_count; i++) {
        if (worker_connection_count(self->workers[i]) < worker_connection_count(least)) {
            least = self->workers[i];
        }
    }
    return least;
}

/* Saying why over TLS would take the very handshake that we cannot afford. */
static void refuse(acceptor *self, int socket, reason why) {
    counter_add(&self->counters.refusals[why], 1);
    if (!self->is_tls) {
        response_send_refusal(socket, why);
    }
    close(socket);
}

static void admit(acceptor *self, int socket, const struct sockaddr *peer) {
    permit issued;
    reason why = limiter_admit_request(self->limiter, ip_from_socket(peer), &issued);
    if (why != REASON_NONE) {
        refuse(self, socket, why);
        return;
    }
    counter_add(&self->counters.accepted, 1);
    worker *chosen = least_busy(self);
    if (chosen == self->workers[0]) {
        worker_adopt_socket(chosen, socket, issued);
    } else {
        worker_queue_socket(chosen, socket, issued);
    }
}

static int take_spare(const acceptor *self) {
    return fcntl(self->listener, F_DUPFD_CLOEXEC, 0);
}

/* A connection that cannot be accepted stays in the backlog, where it would wake us for ever. */
static bool refuse_with_spare(acceptor *self) {
    if (self->spare >= 0) {
        close(self->spare);
    }
    int socket = accept(self->listener, NULL, NULL);
    int failure = errno;
    if (socket >= 0) {
        refuse(self, socket, REASON_OUT_OF_DESCRIPTORS);
    }
    self->spare = take_spare(self);
    errno = failure;
    return socket >= 0;
}

typedef enum outcome { TOOK_ONE, NONE_WAITS, MUST_REST } outcome;

static outcome accept_one(acceptor *self) {
    struct sockaddr_storage peer = {0};
    socklen_t size = sizeof peer;
    int socket = accept(self->listener, (struct sockaddr *)&peer, &size);
    if (socket >= 0) {
        admit(self, socket, (struct sockaddr *)&peer);
        return TOOK_ONE;
    }
    if ((errno == EMFILE || errno == ENFILE) && refuse_with_spare(self)) {
        return TOOK_ONE;
    }
    return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED ? NONE_WAITS : MUST_REST;
}

static void on_rested(uv_timer_t *rest);

static void on_arrivals(uv_poll_t *arrivals, int status, int events) {
    (void)events;
    acceptor *self = arrivals->data;
    uint64_t until_ns = uv_hrtime() + ACCEPTING_NS;
    outcome last = status < 0 ? MUST_REST : TOOK_ONE;
    while (last == TOOK_ONE && uv_hrtime() < until_ns) {
        last = accept_one(self);
    }
    if (last == MUST_REST) { /* the system is short of something */
        uv_poll_stop(arrivals);
        uv_timer_start(&self->rest, on_rested, REST_MS, 0);
    }
}

static void on_rested(uv_timer_t *rest) {
    acceptor *self = rest->data;
    uv_poll_start(&self->arrivals, UV_READABLE, on_arrivals);
}

static void on_stop(uv_async_t *stop) {
    acceptor *self = stop->data;
    uv_close((uv_handle_t *)&self->arrivals, NULL);
    uv_close((uv_handle_t *)&self->rest, NULL);
    uv_close((uv_handle_t *)&self->stop, NULL);
    uv_sem_post(&self->stopped);
}

void acceptor_start(acceptor *self) {
    const int yes = 1; /* accepted sockets inherit it */
    setsockopt(self->listener, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    self->spare = take_spare(self);
    uv_loop_t *loop = worker_loop(self->workers[0]);
    if (uv_poll_init_socket(loop, &self->arrivals, self->listener) != 0 ||
        uv_sem_init(&self->stopped, 0) != 0) {
        abort(); /* out of memory */
    }
    uv_timer_init(loop, &self->rest);
    uv_async_init(loop, &self->stop, on_stop);
    self->arrivals.data = self->rest.data = self->stop.data = self;
    uv_poll_start(&self->arrivals, UV_READABLE, on_arrivals);
}

void acceptor_stop(acceptor *self) {
    uv_async_send(&self->stop);
    uv_sem_wait(&self->stopped);
    uv_sem_destroy(&self->stopped);
    if (self->spare >= 0) {
        close(self->spare);
    }
}
