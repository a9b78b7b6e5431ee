#include "gateway/workers/worker.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/memory.h"
#include "gateway/workers/request_handler.h"

enum {
    /* A burst of handshakes is let in a little at a time, with frames in between. */
    ADOPTIONS_IN_TURN = 16,
    ADOPTING_NS = 2 * 1000 * 1000, /* with TLS, adopting a socket does its handshake's hard part */

    /* In connections that came or went. */
    LEAST_TURNOVER_TO_GIVE_BACK = 256,
    MOST_TURNOVER_WHEN_CALM = 16, /* between two sweeps */

    STOPPING_MS = 1000,
    STOPPING_CHECK_MS = 5,
};

/* A socket that has been accepted, on its way to a worker. */
typedef struct arrival {
    STAILQ_ENTRY(arrival) link;
    int socket;
    permit permit;
} arrival;

struct worker {
    const gateway_settings *settings;
    uv_thread_t thread;
    uint64_t sockets_added; /* only the acceptor uses it */

    /* For other threads. */
    uv_async_t wake;
    uv_mutex_t lock; /* over the next three */
    STAILQ_HEAD(, arrival) arrivals;
    buffer rounds; /* of viewer_round pointers */
    bool must_stop;
    counters counters;

    /* The rest is for the worker's thread. */
    uv_loop_t loop;
    uv_timer_t sweep;
    uint64_t swept_ns, swept_waiting_ns, swept_writing_ns; /* the clocks at the last sweep */
    uint64_t stop_by_ms;                                   /* 0 until it is told to stop */
    uint64_t swept_turnover, given_back_turnover;
    pacer pacer;
    connection_set connections;
    fanout *fanout;
    lws_adapter lws;
    request_handler requests;
};

/* The load since the last reading. */
static load_sample read_load(worker *self) {
    uint64_t now_ns = uv_hrtime();
    uint64_t waiting_ns = uv_metrics_idle_time(&self->loop);
    double span_ns = (double)(now_ns - self->swept_ns);
    double busy_ns = span_ns - (double)(waiting_ns - self->swept_waiting_ns);
    double writing_ns = (double)(fanout_writing_ns(self->fanout) - self->swept_writing_ns);
    counter_add(&self->counters.busy_ns, busy_ns > 0 ? (int64_t)busy_ns : 0);
    self->swept_ns = now_ns;
    self->swept_waiting_ns = waiting_ns;
    self->swept_writing_ns = fanout_writing_ns(self->fanout);

    /* Callbacks do the writing outside the fan-out, where it cannot be told from the rest. */
    return (load_sample){busy_ns / span_ns,
                         (self->connections.writes_directly ? writing_ns : busy_ns) / span_ns};
}

static bool has_connections(const worker *self) {
    return !TAILQ_EMPTY(&self->connections.all) || self->requests.pool.count;
}

/* Handshakes and departures leave much memory free, so it is given back when a rush has ended. */
static void give_memory_back(worker *self, size_t connections) {
    uint64_t turnover = connections + 2 * counter_read(&self->counters.released);
    bool is_calm = connections == 0 || turnover <= self->swept_turnover + MOST_TURNOVER_WHEN_CALM;
    self->swept_turnover = turnover;
    if (is_calm &&
        turnover >= self->given_back_turnover + LEAST_TURNOVER_TO_GIVE_BACK + connections / 8) {
        self->given_back_turnover = turnover;
        memory_give_back();
    }
}

/* One timer serves every connection, and stops when there are none. */
static void sweep(uv_timer_t *timer) {
    worker *self = timer->data;
    pacer_observe(&self->pacer, read_load(self));
    uint64_t now_ms = uv_now(&self->loop);
    size_t count = self->requests.pool.count;
    for (connection *each = TAILQ_FIRST(&self->connections.all), *next; each; each = next) {
        next = TAILQ_NEXT(each, set_link);
        count++;
        if (each->phase == PHASE_VIEWING) {
            fanout_check_timers(self->fanout, each, self->swept_ns);
        } else {
            connection_check_closing(each, now_ms);
        }
    }
    http_pool_check_timeouts(&self->requests.pool);
    give_memory_back(self, count);
    if (count == 0) {
        uv_timer_stop(timer);
        self->pacer = pacer_make(self->pacer.setting);
    }
    counter_set(&self->counters.pace, self->pacer.pace);
}

static arrival *take_arrival(worker *self) {
    uv_mutex_lock(&self->lock);
    arrival *first = STAILQ_FIRST(&self->arrivals);
    if (first) {
        STAILQ_REMOVE_HEAD(&self->arrivals, link);
    }
    uv_mutex_unlock(&self->lock);
    return first;
}

static void adopt(worker *self, int socket, permit held) {
    if (!uv_is_active((uv_handle_t *)&self->sweep)) {
        read_load(self);
        uv_timer_start(&self->sweep, sweep, PACER_SAMPLE_MS, PACER_SAMPLE_MS);
    }
    request_handler_add_socket(&self->requests, socket, held);
}

static void adopt_some(worker *self) {
    uint64_t until_ns = uv_hrtime() + ADOPTING_NS;
    for (int i = 0; i < ADOPTIONS_IN_TURN && uv_hrtime() < until_ns; i++) {
        arrival *next = take_arrival(self);
        if (!next) {
            return;
        }
        adopt(self, next->socket, next->permit);
        free(next);
    }
    uv_async_send(&self->wake);
}

/* Whatever has not answered its Close by then is ended when the library is closed. */
static void stop_when_done(uv_timer_t *timer) {
    worker *self = timer->data;
    if (!has_connections(self) || uv_now(&self->loop) >= self->stop_by_ms) {
        http_pool_close(&self->requests.pool);
        uv_timer_stop(timer);
        uv_stop(&self->loop);
    }
}

static void begin_stopping(worker *self) {
    for (arrival *next; (next = take_arrival(self)); free(next)) {
        close(next->socket);
        limiter_release(self->connections.limiter, &next->permit);
    }
    for (connection *each = TAILQ_FIRST(&self->connections.all), *next; each; each = next) {
        next = TAILQ_NEXT(each, set_link);
        fanout_disconnect(self->fanout, each, REASON_SHUTTING_DOWN, NULL);
    }
    http_pool_drain(&self->requests.pool);
    uv_update_time(&self->loop);
    self->stop_by_ms = uv_now(&self->loop) + STOPPING_MS;
    uv_timer_start(&self->sweep, stop_when_done, 0, STOPPING_CHECK_MS);
}

static void walk_round(worker *self, viewer_round *round) {
    for (connection *each = TAILQ_FIRST(&self->connections.all), *next; each; each = next) {
        next = TAILQ_NEXT(each, set_link);
        reason why = each->phase == PHASE_VIEWING
                         ? round->visit(round, &each->session, uv_now(&self->loop))
                         : REASON_NONE;
        if (why != REASON_NONE) {
            fanout_disconnect(self->fanout, each, why, NULL);
        }
    }
    if (atomic_fetch_sub(&round->workers_left, 1) == 1) {
        round->finish(round);
    }
}

static void on_wake(uv_async_t *wake) {
    worker *self = wake->data;
    uv_mutex_lock(&self->lock);
    bool must_stop = self->must_stop;
    buffer rounds = self->rounds;
    self->rounds = (buffer){0};
    uv_mutex_unlock(&self->lock);
    for (size_t i = 0; i < rounds.size / sizeof(viewer_round *); i++) {
        walk_round(self, ((viewer_round **)(void *)rounds.bytes)[i]);
    }
    buffer_free(&rounds);
    if (!must_stop) {
        adopt_some(self);
    } else if (!self->stop_by_ms) {
        begin_stopping(self);
    }
}

static void run(void *context) {
    worker *self = context;
    fanout_start(self->fanout);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    fanout_stop(self->fanout);
}

worker *worker_create(const worker_config *config, buffer *error) {
    worker *self = memory_take(1, sizeof *self);
    int failure = uv_loop_init(&self->loop);
    if (failure) {
        buffer_printf(error, "cannot start a worker: %s", uv_strerror(failure));
        free(self);
        return NULL;
    }
    const gateway_settings *settings = self->settings = config->settings;
    self->pacer = pacer_make(settings->pace);
    counter_set(&self->counters.pace, self->pacer.pace);
    uv_loop_configure(&self->loop, UV_METRICS_IDLE_TIME);
    self->swept_ns = uv_hrtime();
    uv_mutex_init(&self->lock);
    uv_async_init(&self->loop, &self->wake, on_wake);
    uv_timer_init(&self->loop, &self->sweep);
    self->wake.data = self->sweep.data = self;
    STAILQ_INIT(&self->arrivals);

    self->connections = (connection_set){.loop = &self->loop,
                                         .counters = &self->counters,
                                         .limiter = config->limiter,
                                         .writes_directly = config->writes_directly};
    TAILQ_INIT(&self->connections.all);
    session_context sessions = {.settings = settings,
                                .limiter = config->limiter,
                                .plantings = config->plantings,
                                .counters = &self->counters,
                                .pacer = &self->pacer};
    self->fanout = fanout_create(&self->loop, config->rooms, sessions);
    admission door = {settings, config->rules, feed_scene_cache(config->rooms), config->limiter};
    self->requests = (request_handler){
        .routes = {door, config->rooms}, .certificate = config->certificate, .lws = &self->lws};
    request_handler_init(&self->requests, &self->loop, &self->counters);
    self->lws = (lws_adapter){.connections = &self->connections, .fanout = self->fanout};
    if (!lws_adapter_open(&self->lws, config->lws_opening, error)) {
        worker_destroy(self);
        return NULL;
    }
    return self;
}

void worker_start(worker *self) {
    if (uv_thread_create(&self->thread, run, self) != 0) {
        logger_write(self->settings->log, LEVEL_ERROR, "cannot start a worker's thread");
        exit(EXIT_FAILURE);
    }
}

uv_loop_t *worker_loop(worker *self) {
    return &self->loop;
}

void worker_adopt_socket(worker *self, int socket, permit held) {
    self->sockets_added++;
    adopt(self, socket, held);
}

void worker_queue_socket(worker *self, int socket, permit held) {
    arrival *added = memory_take(1, sizeof *added);
    *added = (arrival){.socket = socket, .permit = held};
    self->sockets_added++;
    uv_mutex_lock(&self->lock);
    STAILQ_INSERT_TAIL(&self->arrivals, added, link);
    uv_mutex_unlock(&self->lock);
    uv_async_send(&self->wake);
}

uint64_t worker_connection_count(const worker *self) {
    return self->sockets_added - counter_read(&self->counters.released);
}

const counters *worker_counters(const worker *self) {
    return &self->counters;
}

void workers_start_round(worker *const *workers, unsigned count, viewer_round *round) {
    atomic_init(&round->workers_left, count);
    for (unsigned i = 0; i < count; i++) {
        worker *self = workers[i];
        uv_mutex_lock(&self->lock);
        buffer_add(&self->rounds, (const void *)&round, sizeof(viewer_round *));
        uv_mutex_unlock(&self->lock);
        uv_async_send(&self->wake);
    }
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
    lws_adapter_close(&self->lws);
    fanout_destroy(self->fanout);
    uv_run(&self->loop, UV_RUN_DEFAULT);
    uv_loop_close(&self->loop);
    uv_mutex_destroy(&self->lock);
    free(self);
}
