#include "gateway/fanout.h"

#include "gateway/connection.h"
#include "gateway/worker.h"

enum {
    LEAST_SLICE_NS = 2 * 1000 * 1000,
    WRITES_BETWEEN_CLOCKS = 64,
    SEATS_FETCHED_AHEAD = 8,

    /* Those who interact go first, but by no more than this, or too many of them would starve the
     * rest. In an overload nobody loses a frame: a late turn carries several. */
    HEAD_START_MS = 100,
};

static seat *first_of(chain *queue) {
    return chain_is_empty(queue) ? NULL : OWNER_OF(queue->next, seat, turn);
}

static seat *take_next(fanout *self) {
    seat *active = first_of(&self->active);
    seat *idle = first_of(&self->idle);
    seat *next = active && (!idle || active->turn_ms <= idle->turn_ms) ? active : idle;
    if (next) {
        chain_remove(&next->turn);
    }
    return next;
}

static void record_duration(tally *counts, uint64_t duration_ns) {
    size_t bucket = 0;
    while (bucket + 1 < TALLY_BUCKETS && duration_ns > (uint64_t)TALLY_FIRST_BUCKET_NS << bucket) {
        bucket++;
    }
    counter_add(&counts->fanouts[bucket], 1);
    counter_add(&counts->fanout_ns, (int64_t)duration_ns);
}

/* False when nobody is left waiting. */
static bool write_some(fanout *self) {
    for (int i = 0; i < WRITES_BETWEEN_CLOCKS; i++) {
        seat *next = take_next(self);
        if (!next) {
            return false;
        }
        connection_flush(OWNER_OF(next, connection, seat));
    }
    return true;
}

/* A slice may last as long as the loop has just spent on other things. So whatever else is going
 * on, a flood or thousands leaving at once, frames get half of the worker. */
static void write_slice(uv_idle_t *slices) {
    fanout *self = OWNER_OF(slices, fanout, slices);
    uint64_t start_ns = uv_hrtime();
    uint64_t waited_ns = start_ns - self->waiting_since_ns;
    uint64_t until_ns = start_ns + (waited_ns > LEAST_SLICE_NS ? waited_ns : LEAST_SLICE_NS);
    bool has_more;
    do {
        has_more = write_some(self);
        self->waiting_since_ns = uv_hrtime();
    } while (has_more && self->waiting_since_ns < until_ns);
    self->writing_ns += self->waiting_since_ns - start_ns;
    if (has_more) {
        return;
    }
    uv_idle_stop(slices);
    self->is_running = false;
    if (self->began_ns) {
        tally *counts = &OWNER_OF(self, worker, fanout)->tally;
        record_duration(counts, self->waiting_since_ns - self->began_ns);
        self->began_ns = 0;
    }
}

static void start_slices(fanout *self) {
    if (!self->is_running) {
        self->is_running = true;
        self->waiting_since_ns = uv_hrtime();
        uv_idle_start(&self->slices, write_slice);
    }
}

void fanout_init(fanout *self, uv_loop_t *loop) {
    *self = (fanout){0};
    uv_idle_init(loop, &self->slices);
    chain_init(&self->active);
    chain_init(&self->idle);
}

void fanout_close(fanout *self) {
    uv_close((uv_handle_t *)&self->slices, NULL);
}

void fanout_queue(fanout *self, seat *waiting) {
    if (chain_is_linked(&waiting->turn)) {
        return;
    }
    uint64_t now_ms = uv_now(self->slices.loop);
    bool is_active = seat_is_active(waiting, now_ms);
    waiting->turn_ms = is_active ? now_ms : now_ms + HEAD_START_MS;
    chain_append(is_active ? &self->active : &self->idle, &waiting->turn);
    start_slices(self);
}

/* The audience is freed as its last seat goes. */
static void dismiss(audience *room, reason why) {
    for (size_t left = room->seat_count; left > 0; left--) {
        connection_close(OWNER_OF(room->seats[left - 1], connection, seat), why, NULL);
    }
}

/* Viewers who come back make a new subscription, which starts from a keyframe. */
static void give_up(audience *room, const char *problem) {
    logger_write(room->worker->shared->settings.log, LEVEL_ERROR, "cannot follow room %s/%s: %s",
                 room->address.scene, room->address.room, problem);
    dismiss(room, REASON_INTERNAL_ERROR);
}

static void on_opened(void *subscriber, shared_buffer *shared_hello) {
    const char *problem = audience_open(subscriber, shared_hello);
    if (problem) {
        give_up(subscriber, problem);
    }
}

static void on_frame(void *subscriber, shared_buffer *frame, uint64_t due_ns) {
    audience *room = subscriber;
    fanout *self = &room->worker->fanout;
    if (!self->began_ns) {
        self->began_ns = uv_hrtime();
        start_slices(self);
    }
    const char *problem = audience_follow(room, frame, due_ns, &room->worker->draft);
    if (problem) {
        give_up(room, problem);
        return;
    }
    for (size_t i = 0; i < room->seat_count; i++) {
        if (i + SEATS_FETCHED_AHEAD < room->seat_count) {
            __builtin_prefetch(&room->seats[i + SEATS_FETCHED_AHEAD]->cursor);
        }
        if (seat_notice_frame(room->seats[i])) {
            fanout_queue(self, room->seats[i]);
        }
    }
}

static void on_refused(void *subscriber, feed_refusal why) {
    dismiss(subscriber, why == FEED_UNKNOWN_SCENE ? REASON_UNKNOWN_SCENE : REASON_TOO_MANY_ROOMS);
}

const feed_listener *fanout_listener(void) {
    static const feed_listener listener = {on_opened, on_frame, on_refused};
    return &listener;
}
