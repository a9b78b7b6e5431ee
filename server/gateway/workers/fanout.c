#include "gateway/workers/fanout.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gateway/viewers/websocket_frame.h"

enum {
    MS_PER_S = 1000,

    /* Left alone, the kernel would hold 4 MB for a stalled viewer: half an hour of frames. */
    SEND_BUFFER_BYTES = 16 * 1024,

    LEAST_SLICE_NS = 2 * 1000 * 1000,
    WRITES_BETWEEN_CLOCKS = 64,
    VIEWERS_FETCHED_AHEAD = 8,
    CLOSINGS_BETWEEN_SLICES = 128,

    /* Those who interact go first, but by no more than this, or too many of them would starve the
     * rest. In an overload nobody loses a frame: a late turn carries several. */
    HEAD_START_MS = 100,
};

enum { QUEUE_NONE, QUEUE_ACTIVE, QUEUE_IDLE, QUEUE_COUNT };

struct fanout {
    feed *rooms;
    feed_port *port;
    void *topics; /* a tsearch() tree */
    unsigned topic_count;
    session_context sessions;

    uv_idle_t slices;
    connection_list queues[QUEUE_COUNT]; /* each in the order of `turn_ms` */
    bool is_running;
    uint64_t waiting_since_ns; /* the end of the last slice */
    uint64_t began_ns;         /* when the frames that are going out came; 0 if none are */
    uint64_t writing_ns;
    unsigned closings; /* since the last slice */
};

/* One room, and this worker's viewers of it. It lasts as long as it has any. */
typedef struct topic {
    room_address address; /* first, so that it can stand for this in comparisons */
    fanout *owner;
    room_stream stream;
    connection **viewers;
    size_t viewer_count, viewer_capacity;
    unsigned next_batch_offset;
} topic;

static uint64_t loop_time_ms(const fanout *self) {
    return uv_now(self->slices.loop);
}

void fanout_write(fanout *self, connection *viewer) {
    viewer->is_blocked = false;
    if (viewer->phase == PHASE_VIEWING) {
        size_t size = 0;
        const uint8_t *output =
            session_take_output(&viewer->session, &self->sessions, loop_time_ms(self), &size);
        if (size && !connection_write(viewer, output, size)) {
            fanout_remove(self, viewer, REASON_LOST);
        }
    } else if (viewer->phase == PHASE_CLOSING && viewer->close_frame.size) {
        connection_write(viewer, viewer->close_frame.bytes, viewer->close_frame.size);
        buffer_free(&viewer->close_frame);
    }
}

static void flush(fanout *self, connection *viewer) {
    if (connection_request_write(viewer)) {
        fanout_write(self, viewer);
    }
}

static void dequeue(fanout *self, connection *viewer) {
    if (viewer->queue != QUEUE_NONE) {
        TAILQ_REMOVE(&self->queues[viewer->queue], viewer, queue_link);
        viewer->queue = QUEUE_NONE;
    }
}

static void record_duration(counters *counts, uint64_t duration_ns) {
    size_t bucket = 0;
    while (bucket + 1 < FANOUT_BUCKETS && duration_ns > (uint64_t)FANOUT_FIRST_BUCKET_NS
                                                            << bucket) {
        bucket++;
    }
    counter_add(&counts->fanouts[bucket], 1);
    counter_add(&counts->fanout_ns, (int64_t)duration_ns);
}

/* Among thousands, nothing of a viewer is in the cache. Each of the next few is a step further
 * along its chain of pointers, so that the memory comes while the kernel does this write. */
static void fetch_ahead(const connection *next) {
    if (next) {
        connection_fetch_stream(next);
        next = TAILQ_NEXT(next, queue_link);
    }
    if (next) {
        connection_fetch_socket(next);
        __builtin_prefetch(TAILQ_NEXT(next, queue_link));
    }
}

/* False when nobody is left waiting. */
static bool write_some(fanout *self) {
    for (int i = 0; i < WRITES_BETWEEN_CLOCKS; i++) {
        connection *active = TAILQ_FIRST(&self->queues[QUEUE_ACTIVE]);
        connection *idle = TAILQ_FIRST(&self->queues[QUEUE_IDLE]);
        connection *next = active && (!idle || active->turn_ms <= idle->turn_ms) ? active : idle;
        if (!next) {
            return false;
        }
        fetch_ahead(TAILQ_NEXT(next, queue_link));
        dequeue(self, next);
        flush(self, next);
    }
    return true;
}

/* A slice may last as long as the loop has just spent on other things. So whatever else is going
 * on, a flood or thousands leaving at once, frames get half of the worker. */
static void write_slice(uv_idle_t *slices) {
    fanout *self = slices->data;
    uint64_t start_ns = uv_hrtime();
    uint64_t waited_ns = start_ns - self->waiting_since_ns;
    uint64_t until_ns = start_ns + (waited_ns > LEAST_SLICE_NS ? waited_ns : LEAST_SLICE_NS);
    self->closings = 0;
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
        record_duration(self->sessions.counters, self->waiting_since_ns - self->began_ns);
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

void fanout_keep_up(fanout *self) {
    if (self->port && ++self->closings >= CLOSINGS_BETWEEN_SLICES) {
        feed_port_poll(self->port);
        write_slice(&self->slices);
    }
}

static void enqueue(fanout *self, connection *viewer) {
    if (viewer->queue != QUEUE_NONE) {
        return;
    }
    uint64_t now_ms = loop_time_ms(self);
    bool is_active = session_is_active(&viewer->session, now_ms);
    viewer->turn_ms = is_active ? now_ms : now_ms + HEAD_START_MS;
    viewer->queue = is_active ? QUEUE_ACTIVE : QUEUE_IDLE;
    TAILQ_INSERT_TAIL(&self->queues[viewer->queue], viewer, queue_link);
    start_slices(self);
}

static int compare_addresses(const void *a, const void *b) {
    return memcmp(a, b, sizeof(room_address));
}

static topic *find_or_subscribe(fanout *self, const room_address *address) {
    topic **found = tfind(address, &self->topics, compare_addresses);
    if (found) {
        return *found;
    }
    topic *room = memory_take(1, sizeof *room);
    *room = (topic){.address = *address, .owner = self};
    room->next_batch_offset = self->topic_count++; /* staggers small rooms too */
    if (!tsearch(room, &self->topics, compare_addresses)) {
        abort(); /* out of memory */
    }
    room->stream.address = &room->address;
    room->stream.subscription = feed_subscribe(self->port, address, room);
    return room;
}

void fanout_add(fanout *self, connection *viewer, const room_address *address) {
    topic *room = find_or_subscribe(self, address);
    room->viewers = memory_grow(room->viewers, &room->viewer_capacity, room->viewer_count + 1,
                                sizeof(connection *));
    viewer->topic_index = (uint32_t)room->viewer_count;
    room->viewers[room->viewer_count++] = viewer;

    connection_limit_send_buffer(viewer, SEND_BUFFER_BYTES);
    connection_enter_phase(viewer, PHASE_VIEWING);
    viewer->session = (session){.room = &room->stream,
                                .id = feed_next_viewer(self->rooms),
                                .permit = &viewer->permit,
                                .form = (uint8_t)viewer->permit.form,
                                .batch_offset = (uint8_t)room->next_batch_offset++};
    session_start(&viewer->session, &self->sessions, loop_time_ms(self));
    counter_add(&self->sessions.counters->joined, 1);
    enqueue(self, viewer);
}

static void leave_topic(fanout *self, const connection *viewer) {
    topic *room = (topic *)(void *)((char *)viewer->session.room - offsetof(topic, stream));
    connection *moved = room->viewers[--room->viewer_count];
    room->viewers[viewer->topic_index] = moved;
    moved->topic_index = viewer->topic_index;
    if (room->viewer_count == 0) {
        feed_unsubscribe(room->stream.subscription);
        tdelete(room, &self->topics, compare_addresses);
        self->topic_count--;
        room_stream_free(&room->stream);
        free(room->viewers);
        free(room);
    }
}

void fanout_remove(fanout *self, connection *viewer, reason why) {
    if (viewer->phase != PHASE_VIEWING) {
        return;
    }
    if (why != REASON_SHUTTING_DOWN) {
        logger_write(self->sessions.settings->log, LEVEL_DEBUG, "viewer %u closed: %s",
                     (unsigned)viewer->session.id, reason_describe(why)->name);
    }
    counter_add(&self->sessions.counters->closes[why], 1);
    dequeue(self, viewer);
    session_end(&viewer->session, &self->sessions);
    leave_topic(self, viewer);
    limiter_end_viewing(viewer->set->limiter, &viewer->permit);
    viewer->close_frame = (buffer){0};
    connection_enter_phase(viewer, PHASE_CLOSING);
}

/* We write the Close ourselves: libwebsockets' way sets one of its timers for each viewer. */
void fanout_disconnect(fanout *self, connection *viewer, reason why, const char *detail) {
    if (viewer->phase == PHASE_VIEWING) {
        fanout_remove(self, viewer, why);
        websocket_add_close(&viewer->close_frame, why, detail);
        flush(self, viewer);
    }
}

/* A reply is written at once, ahead of the queues: a late pong would skew the viewer's clock. */
static void act_on(fanout *self, connection *viewer, session_result result) {
    if (result.close_reason != REASON_NONE) {
        fanout_disconnect(self, viewer, result.close_reason, result.detail);
    } else if (result.has_output) {
        flush(self, viewer);
    }
}

void fanout_receive(fanout *self, connection *viewer, message_chunk chunk, bool is_binary) {
    counter_add(&self->sessions.counters->bytes_received, (int64_t)chunk.size);
    if (viewer->phase == PHASE_VIEWING) {
        act_on(self, viewer,
               session_receive(&viewer->session, &self->sessions, chunk, is_binary,
                               loop_time_ms(self)));
    }
}

void fanout_receive_pong(fanout *self, connection *viewer) {
    if (viewer->phase == PHASE_VIEWING) {
        act_on(self, viewer,
               session_receive_pong(&viewer->session, &self->sessions, loop_time_ms(self)));
    }
}

void fanout_check_timers(fanout *self, connection *viewer, uint64_t now_ns) {
    uint64_t now_ms = loop_time_ms(self);
    uint64_t silence_ms = (uint64_t)self->sessions.settings->limits.silence_s * MS_PER_S;
    if (viewer->is_blocked && now_ms - viewer->since_ms >= silence_ms) {
        fanout_disconnect(self, viewer, REASON_STALLED, NULL);
    } else if (now_ms - viewer->session.received_ms >= silence_ms) {
        fanout_disconnect(self, viewer, REASON_SILENT, NULL);
    } else if (session_check_timers(&viewer->session, &self->sessions, now_ms, now_ns)) {
        enqueue(self, viewer);
    }
}

/* The topic is freed as its last viewer goes. */
static void disconnect_all(topic *room, reason why) {
    for (size_t left = room->viewer_count; left > 0; left--) {
        fanout_disconnect(room->owner, room->viewers[left - 1], why, NULL);
    }
}

/* Viewers who come back make a new subscription, which starts from a keyframe. */
static void fail_topic(topic *room, const char *problem) {
    logger_write(room->owner->sessions.settings->log, LEVEL_ERROR, "cannot follow room %s/%s: %s",
                 room->address.scene, room->address.room, problem);
    disconnect_all(room, REASON_INTERNAL_ERROR);
}

static void on_opened(void *subscriber, shared_buffer *shared_hello) {
    topic *room = subscriber;
    const char *problem = room_stream_open(&room->stream, shared_hello);
    if (problem) {
        fail_topic(room, problem);
    }
}

static void on_frame(void *subscriber, shared_buffer *frame, uint64_t due_ns) {
    topic *room = subscriber;
    fanout *self = room->owner;
    if (!self->began_ns) {
        self->began_ns = uv_hrtime();
        start_slices(self);
    }
    const char *problem =
        room_stream_add_frame(&room->stream, frame, due_ns, &self->sessions.scratch);
    if (problem) {
        fail_topic(room, problem);
        return;
    }
    for (size_t i = 0; i < room->viewer_count; i++) {
        if (i + VIEWERS_FETCHED_AHEAD < room->viewer_count) {
            const connection *ahead = room->viewers[i + VIEWERS_FETCHED_AHEAD];
            __builtin_prefetch(&ahead->queue);
            __builtin_prefetch(&ahead->session.pace);
        }
        if (session_on_frame(&room->viewers[i]->session)) {
            enqueue(self, room->viewers[i]);
        }
    }
}

static void on_snapshot(void *subscriber, shared_buffer *keyframe) {
    room_stream_take_snapshot(&((topic *)subscriber)->stream, keyframe);
}

static void on_refused(void *subscriber, feed_refusal why) {
    disconnect_all(subscriber,
                   why == FEED_UNKNOWN_SCENE ? REASON_UNKNOWN_SCENE : REASON_TOO_MANY_ROOMS);
}

fanout *fanout_create(uv_loop_t *loop, feed *rooms, session_context sessions) {
    fanout *self = memory_take(1, sizeof *self);
    *self = (fanout){.rooms = rooms, .sessions = sessions};
    uv_idle_init(loop, &self->slices);
    self->slices.data = self;
    TAILQ_INIT(&self->queues[QUEUE_ACTIVE]);
    TAILQ_INIT(&self->queues[QUEUE_IDLE]);
    return self;
}

static void free_fanout(uv_handle_t *slices) {
    fanout *self = slices->data;
    buffer_free(&self->sessions.scratch);
    buffer_free(&self->sessions.output);
    free(self);
}

void fanout_start(fanout *self) {
    static const feed_listener LISTENER = {on_opened, on_frame, on_snapshot, on_refused};
    self->port = feed_port_open(self->rooms, self->slices.loop, &LISTENER);
}

void fanout_stop(fanout *self) {
    feed_port_close(self->port);
    self->port = NULL;
}

void fanout_destroy(fanout *self) {
    uv_close((uv_handle_t *)&self->slices, free_fanout);
}

uint64_t fanout_writing_ns(const fanout *self) {
    return self->writing_ns;
}
