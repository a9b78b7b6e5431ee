#include "gateway/worker.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/connection.h"

enum {
    /* A burst of handshakes is let in a little at a time, with frames in between. */
    ADOPTIONS_IN_TURN = 16,
    ADOPTING_NS = 2 * 1000 * 1000, /* with TLS, adopting a socket does its handshake's hard part */

    STOPPING_MS = 1000,
    STOPPING_CHECK_MS = 5,
};

static connection *connection_at(chain *link) {
    return OWNER_OF(link, connection, link);
}

/* The load since the last reading. */
static load_sample read_load(worker *self) {
    uint64_t now_ns = uv_hrtime();
    uint64_t waiting_ns = uv_metrics_idle_time(&self->loop);
    double span_ns = (double)(now_ns - self->swept_ns);
    double busy_ns = span_ns - (double)(waiting_ns - self->swept_waiting_ns);
    double writing_ns = (double)(self->fanout.writing_ns - self->swept_writing_ns);
    counter_add(&self->tally.busy_ns, busy_ns > 0 ? (int64_t)busy_ns : 0);
    self->swept_ns = now_ns;
    self->swept_waiting_ns = waiting_ns;
    self->swept_writing_ns = self->fanout.writing_ns;

    /* Callbacks do the writing outside the fan-out, where it cannot be told from the rest. */
    return (load_sample){busy_ns / span_ns,
                         (self->shared->writes_directly ? writing_ns : busy_ns) / span_ns};
}

/* One timer serves every connection, and stops when there are none. */
static void sweep(uv_timer_t *timer) {
    worker *self = timer->data;
    pacer_observe(&self->pacer, read_load(self));
    uint64_t now_ms = uv_now(&self->loop);
    for (chain *link = self->connections.next, *next; link != &self->connections; link = next) {
        next = link->next;
        connection_sweep(connection_at(link), now_ms);
    }
    if (chain_is_empty(&self->connections)) {
        uv_timer_stop(timer);
        self->pacer = pacer_make(self->pacer.setting);
    }
    counter_set(&self->tally.pace, self->pacer.pace);
}

static arrival *take_arrival(worker *self) {
    uv_mutex_lock(&self->lock);
    arrival *first = NULL;
    if (!chain_is_empty(&self->arrivals)) {
        first = OWNER_OF(self->arrivals.next, arrival, link);
        chain_remove(&first->link);
    }
    uv_mutex_unlock(&self->lock);
    return first;
}

static void adopt_some(worker *self) {
    if (!uv_is_active((uv_handle_t *)&self->sweep)) {
        read_load(self);
        uv_timer_start(&self->sweep, sweep, PACER_SAMPLE_MS, PACER_SAMPLE_MS);
    }
    uint64_t until_ns = uv_hrtime() + ADOPTING_NS;
    for (int i = 0; i < ADOPTIONS_IN_TURN && uv_hrtime() < until_ns; i++) {
        arrival *next = take_arrival(self);
        if (!next) {
            return;
        }
        connection_adopt(self, next->socket, next->ticket);
        free(next);
    }
    uv_async_send(&self->wake);
}

/* Whatever has not answered its Close by then is ended when the library is closed. */
static void stop_when_done(uv_timer_t *timer) {
    worker *self = timer->data;
    if (chain_is_empty(&self->connections) || uv_now(&self->loop) >= self->stop_by_ms) {
        uv_timer_stop(timer);
        uv_stop(&self->loop);
    }
}

static void begin_stopping(worker *self) {
    for (arrival *next; (next = take_arrival(self)); free(next)) {
        close(next->socket);
        worker_release(self, &next->ticket);
    }
    for (chain *link = self->connections.next, *next; link != &self->connections; link = next) {
        next = link->next;
        connection *each = connection_at(link);
        if (each->phase == PHASE_ASKING) {
            connection_enter(each, PHASE_CLOSING);
            connection_evict(each);
        } else {
            connection_close(each, REASON_SHUTTING_DOWN, NULL);
        }
    }
    uv_update_time(&self->loop);
    self->stop_by_ms = uv_now(&self->loop) + STOPPING_MS;
    uv_timer_start(&self->sweep, stop_when_done, 0, STOPPING_CHECK_MS);
}

static void on_wake(uv_async_t *wake) {
    worker *self = wake->data;
    uv_mutex_lock(&self->lock);
    bool must_stop = self->must_stop;
    uv_mutex_unlock(&self->lock);
    if (!must_stop) {
        adopt_some(self);
    } else if (!self->stop_by_ms) {
        begin_stopping(self);
    }
}

static void run(void *context) {
    worker *self = context;
    self->port = feed_port_open(self->shared->rooms, &self->loop, fanout_listener());
    uv_run(&self->loop, UV_RUN_DEFAULT);
    feed_port_close(self->port);
}

worker *worker_create(const service *shared, buffer *error) {
    worker *self = memory_take(1, sizeof *self);
    int failure = uv_loop_init(&self->loop);
    if (failure) {
        buffer_printf(error, "cannot start a worker: %s", uv_strerror(failure));
        free(self);
        return NULL;
    }
    self->shared = shared;
    self->pacer = pacer_make(shared->settings.pace);
    counter_set(&self->tally.pace, self->pacer.pace);
    uv_loop_configure(&self->loop, UV_METRICS_IDLE_TIME);
    self->swept_ns = uv_hrtime();
    uv_mutex_init(&self->lock);
    uv_async_init(&self->loop, &self->wake, on_wake);
    uv_timer_init(&self->loop, &self->sweep);
    self->wake.data = self->sweep.data = self;
    chain_init(&self->arrivals);
    chain_init(&self->connections);
    lookup_init(&self->audiences, sizeof(room_address));
    fanout_init(&self->fanout, &self->loop);
    if (!library_open(&self->library, self, error)) {
        worker_destroy(self);
        return NULL;
    }
    return self;
}

void worker_start(worker *self) {
    if (uv_thread_create(&self->thread, run, self) != 0) {
        logger_write(self->shared->settings.log, LEVEL_ERROR, "cannot start a worker's thread");
        exit(EXIT_FAILURE);
    }
}

void worker_hand(worker *self, int socket, ticket held) {
    arrival *handed = memory_take(1, sizeof *handed);
    *handed = (arrival){.socket = socket, .ticket = held};
    atomic_fetch_add(&self->connection_count, 1);
    uv_mutex_lock(&self->lock);
    chain_append(&self->arrivals, &handed->link);
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
}

void worker_release(worker *self, ticket *held) {
    census_depart(self->shared->census, held);
    atomic_fetch_sub(&self->connection_count, 1);
}

void worker_stop(worker *self) {
    uv_mutex_lock(&self->lock);
    self->must_stop = true;
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
}

void worker_join(worker *self) {
    uv_thread_join(&self->thread);
}

void worker_destroy(worker *self) {
    uv_close((uv_handle_t *)&self->wake, NULL);
    uv_close((uv_handle_t *)&self->sweep, NULL);
    fanout_close(&self->fanout);
    library_close(&self->library, self);
    uv_loop_close(&self->loop);
    uv_mutex_destroy(&self->lock);
    lookup_free(&self->audiences);
    buffer_free(&self->draft);
    buffer_free(&self->outgoing);
    free(self);
}
