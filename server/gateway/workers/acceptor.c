#include "gateway/workers/acceptor.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include "gateway/http/response.h"

enum { REST_MS = 100 };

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
    const int yes = 1;
    setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes);
    counter_add(&self->counters.accepted, 1);
    worker_add_socket(least_busy(self), socket, issued);
}

static int take_spare(const acceptor *self) {
    return fcntl(self->stop_pipe[0], F_DUPFD_CLOEXEC, 0);
}

/* A connection that cannot be accepted stays in the backlog, where it would wake us for ever. */
static bool refuse_with_spare(acceptor *self) {
    if (self->spare >= 0) {
        close(self->spare);
    }
    int socket = accept(self->listener, NULL, NULL);
    if (socket >= 0) {
        refuse(self, socket, REASON_OUT_OF_DESCRIPTORS);
    }
    self->spare = take_spare(self);
    return socket >= 0;
}

/* False if the system is short of something, and it is better to wait. */
static bool accept_one(acceptor *self) {
    struct sockaddr_storage peer = {0};
    socklen_t size = sizeof peer;
    int socket = accept(self->listener, (struct sockaddr *)&peer, &size);
    if (socket >= 0) {
        admit(self, socket, (struct sockaddr *)&peer);
        return true;
    }
    if (errno == EMFILE || errno == ENFILE) {
        return refuse_with_spare(self);
    }
    return errno == EAGAIN || errno == EINTR || errno == ECONNABORTED;
}

static void run(void *context) {
    acceptor *self = context;
    struct pollfd watched[] = {{self->stop_pipe[0], POLLIN, 0}, {self->listener, POLLIN, 0}};
    while (!watched[0].revents) {
        if (poll(watched, 2, -1) > 0 && watched[1].revents && !accept_one(self)) {
            poll(watched, 1, REST_MS);
        }
    }
}

bool acceptor_start(acceptor *self, buffer *error) {
    int failure = uv_pipe(self->stop_pipe, 0, 0);
    if (!failure) {
        self->spare = take_spare(self);
        failure = uv_thread_create(&self->thread, run, self);
    }
    if (failure) {
        buffer_printf(error, "cannot start accepting: %s", uv_strerror(failure));
    }
    return !failure;
}

void acceptor_stop(acceptor *self) {
    close(self->stop_pipe[1]);
    uv_thread_join(&self->thread);
    close(self->stop_pipe[0]);
    if (self->spare >= 0) {
        close(self->spare);
    }
}
