#include "cluster/watchdog.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    LOOK_AGAIN_MS = 250,        /* it may still have been looking the host up */
    MOST_DESCRIPTORS = 1 << 20, /* the limit can be a billion until the gateway has set it */
    NS_PER_MS = 1000000,
};

/* The library does not say which socket is its own. A viewer's could come from the same port, but
 * is not set to linger, unless it is being dropped anyway. */
static bool is_to_nats(int socket, unsigned port) {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    } peer = {0};
    struct linger linger = {0};
    if (getpeername(socket, &peer.any, &(socklen_t){sizeof peer}) != 0 ||
        getsockopt(socket, SOL_SOCKET, SO_LINGER, &linger, &(socklen_t){sizeof linger}) != 0) {
        return false;
    }
    bool is_v4 = peer.any.sa_family == AF_INET;
    return linger.l_onoff && (is_v4 || peer.any.sa_family == AF_INET6) &&
           ntohs(is_v4 ? peer.v4.sin_port : peer.v6.sin6_port) == port;
}

/* By way of a copy, since at any moment the number may be closed and given to a viewer. */
static bool cut(int socket, unsigned port) {
    int copy = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (copy < 0) {
        return false;
    }
    bool is_cut = is_to_nats(copy, port) && shutdown(copy, SHUT_RDWR) == 0;
    close(copy);
    return is_cut;
}

static bool find_and_cut(unsigned port) {
    struct rlimit limit = {0};
    getrlimit(RLIMIT_NOFILE, &limit);
    for (int each = 0; each < MOST_DESCRIPTORS && (rlim_t)each < limit.rlim_cur; each++) {
        if (is_to_nats(each, port)) {
            return cut(each, port);
        }
    }
    return false;
}

static void run(void *context) {
    watchdog *self = context;
    uv_mutex_lock(&self->lock);
    for (uint64_t wait_ms = self->limit_ms; !self->is_called_off && !self->has_cut;) {
        if (uv_cond_timedwait(&self->called_off, &self->lock, wait_ms * NS_PER_MS) != 0) {
            self->has_cut = !self->is_called_off && find_and_cut(self->port);
            wait_ms = LOOK_AGAIN_MS;
        }
    }
    uv_mutex_unlock(&self->lock);
}

void watchdog_start(watchdog *self, unsigned port, unsigned limit_ms) {
    *self = (watchdog){.port = port, .limit_ms = limit_ms};
    uv_mutex_init(&self->lock);
    uv_cond_init(&self->called_off);
    self->is_running = uv_thread_create(&self->thread, run, self) == 0;
}

bool watchdog_stop(watchdog *self) {
    uv_mutex_lock(&self->lock);
    self->is_called_off = true;
    uv_cond_signal(&self->called_off);
    uv_mutex_unlock(&self->lock);
    if (self->is_running) {
        uv_thread_join(&self->thread);
    }
    uv_cond_destroy(&self->called_off);
    uv_mutex_destroy(&self->lock);
    return self->has_cut;
}
