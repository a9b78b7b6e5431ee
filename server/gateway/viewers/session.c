#include "gateway/viewers/session.h"

#include "gateway/viewers/websocket_frame.h"

enum {
    MS_PER_S = 1000,
    MOST_PING_INTERVAL_MS = 20 * MS_PER_S, /* well inside the minute that a proxy waits */
    PINGS_BEFORE_SILENCE = 3,
    MOST_DRAINING_MS = 3 * MS_PER_S, /* in case the pong never comes */
    MOST_WAITING_PINGS = 256,
    PLANTING_MS = 60 * MS_PER_S, /* in which a garden takes one mark from a viewer */

    /* Each so many inputs in one message count as another message, or one viewer could pack in half
     * a million a second. */
    INPUTS_FOR_ONE_MESSAGE = 32,
};

/* After so long with no frame, the room has paused, and a batch cannot wait to be filled. */
static const uint64_t ROOM_PAUSED_NS = 350 * 1000 * 1000;

void session_start(session *self, const session_context *context, uint64_t now_ms) {
    self->pace = 1;
    self->frames_due = self->needs_keyframe = true;
    self->joined_ms = self->received_ms = self->pinged_ms = now_ms;

    /* When the pace follows the load, a crowd that is arriving is the load: 2,000 a second, each
     * served in full for five seconds, would be more than a core can write to. */
    if (context->settings->pace != GATEWAY_PACE_AUTO) {
        self->active_until_ms = now_ms + context->settings->idle_ms;
    }
    self->room->json_viewer_count += self->form == FORM_JSON;
    feed_join(self->room->subscription, self->id);
}

static void set_pace(session *self, const session_context *context, unsigned pace) {
    counter_add(&context->counters->paced_viewers, (pace > 1) - (self->pace > 1));
    self->pace = (uint8_t)pace;
}

static void set_hidden(session *self, const session_context *context, bool is_hidden) {
    counter_add(&context->counters->hidden_viewers, is_hidden - self->is_hidden);
    self->is_hidden = is_hidden;
    self->needs_keyframe |= is_hidden;
}

void session_end(session *self, const session_context *context) {
    set_pace(self, context, 1);
    set_hidden(self, context, false);
    buffer_free(&self->pings);
    message_assembler_clear(&self->assembler);
    self->room->json_viewer_count -= self->form == FORM_JSON;
    feed_leave(self->room->subscription, self->id);
}

static bool is_watching(const session *self) {
    return !self->is_hidden && !self->is_draining;
}

static bool lacks_hello(const session *self) {
    return self->hello_count != self->room->hello_count;
}

bool session_on_frame(session *self) {
    bool batch_is_full = (self->room->head + self->batch_offset) % self->pace == 0;
    self->frames_due |= is_watching(self) && (batch_is_full || lacks_hello(self));
    return self->frames_due || (lacks_hello(self) && self->pings.size);
}

/* What is already with the kernel cannot be taken back, and a keyframe would only queue behind it.
 * So stop, and put a ping behind it instead: the pong tells when the way is clear. */
static void check_lag(session *self, const session_context *context, uint64_t reported_step,
                      uint64_t now_ms) {
    uint64_t step = self->room->step;
    bool is_behind = reported_step != 0 && reported_step < step &&
                     step - reported_step > ROOM_STREAM_MOST_LAG_S * STEPS_PER_SECOND;

    /* Just after a keyframe, a report may be of the time before it. */
    bool is_current = now_ms - self->synced_ms > ROOM_STREAM_MOST_LAG_S * MS_PER_S;
    if (is_behind && is_current && is_watching(self) && !self->needs_keyframe &&
        !lacks_hello(self)) {
        self->is_draining = self->needs_keyframe = self->needs_ping = true;
        self->synced_ms = now_ms;
        counter_add(&context->counters->resyncs, 1);
    }
}

static bool stop_draining(session *self) {
    bool was_draining = self->is_draining;
    self->is_draining = false;
    self->frames_due |= was_draining;
    return was_draining;
}

/* We cannot tell whether a planting succeeds, but at most one in a minute does. So all of a
 * minute's tries count as one. */
static bool may_plant(session *self, const session_context *context, uint64_t now_ms) {
    if (now_ms >= self->planting_until_ms &&
        limiter_admit_planting(context->limiter, self->permit)) {
        if (!session_has_planted(self)) {
            planting_log_add(context->plantings, self->room->address, self->id,
                             self->permit->client);
        }
        self->planting_until_ms = now_ms + PLANTING_MS;
    }
    return now_ms < self->planting_until_ms;
}

/* Returns whether there is now something to write. */
static bool apply_input(session *self, const session_context *context, const input *sent,
                        uint64_t now_ms) {
    if (sent->type == INPUT_PING) {
        if (self->pings.size < MOST_WAITING_PINGS * sizeof(double)) {
            buffer_add_double(&self->pings, sent->ping.t_ms);
        }
        check_lag(self, context, sent->ping.step, now_ms);
        return true;
    }
    static const input DENIED = {.type = INPUT_PLANT_DENIED};
    bool is_denied = sent->type == INPUT_PLANT && !may_plant(self, context, now_ms);
    feed_input(self->room->subscription, self->id, is_denied ? &DENIED : sent);

    /* A page states its settings as it connects, with nobody doing anything. */
    if (self->has_sent_input || sent->type != INPUT_VIEWER) {
        self->active_until_ms = now_ms + context->settings->idle_ms;
    }
    self->has_sent_input = true;
    if (sent->type == INPUT_VIEWER && sent->viewer.hidden != SWITCH_UNCHANGED) {
        set_hidden(self, context, sent->viewer.hidden == SWITCH_ON);
    }
    bool flushes = is_watching(self) && (self->pace > 1 || self->needs_keyframe);
    self->frames_due |= flushes;
    return flushes;
}

static session_result malformed(const char *detail) {
    return (session_result){.close_reason = REASON_MALFORMED_MESSAGE, .detail = detail};
}

static session_result receive_text(session *self, const session_context *context,
                                   message_chunk message, uint64_t now_ms) {
    input sent;
    const char *problem = input_read_text(&sent, message.bytes, message.size, (double)now_ms);
    return problem ? malformed(problem)
                   : (session_result){.has_output = apply_input(self, context, &sent, now_ms)};
}

static session_result receive_binary(session *self, const session_context *context,
                                     message_chunk message, uint64_t now_ms) {
    if (self->form != FORM_BINARY) {
        return malformed("a JSON viewer sends text");
    }
    session_result result = {0};
    size_t count = 0;
    do {
        input sent;
        const char *problem = input_read_binary(&sent, &message.bytes, &message.size);
        if (problem) {
            return malformed(problem);
        }
        result.has_output |= apply_input(self, context, &sent, now_ms);
        if (++count % INPUTS_FOR_ONE_MESSAGE == 0 && message.size) {
            result.close_reason = message_assembler_count_message(
                &self->assembler, &context->settings->limits, now_ms);
        }
    } while (message.size && result.close_reason == REASON_NONE);
    return result;
}

session_result session_receive(session *self, const session_context *context, message_chunk chunk,
                               bool is_binary, uint64_t now_ms) {
    self->received_ms = now_ms;
    reason why =
        message_assembler_add(&self->assembler, &context->settings->limits, now_ms, &chunk);
    if (why != REASON_NONE || !chunk.is_last) {
        return (session_result){.close_reason = why};
    }
    counter_add(&context->counters->messages, 1);
    session_result result = is_binary ? receive_binary(self, context, chunk, now_ms)
                                      : receive_text(self, context, chunk, now_ms);
    message_assembler_clear(&self->assembler);
    return result;
}

session_result session_receive_pong(session *self, const session_context *context,
                                    uint64_t now_ms) {
    self->received_ms = now_ms;
    reason why =
        message_assembler_count_message(&self->assembler, &context->settings->limits, now_ms);
    return (session_result){.close_reason = why, .has_output = stop_draining(self)};
}

bool session_check_timers(session *self, const session_context *context, uint64_t now_ms,
                          uint64_t now_ns) {
    const room_stream *room = self->room;
    uint64_t interval_ms = context->settings->limits.silence_s * MS_PER_S / PINGS_BEFORE_SILENCE;
    if (interval_ms > MOST_PING_INTERVAL_MS) {
        interval_ms = MOST_PING_INTERVAL_MS;
    }

    /* A hidden tab is pinged whatever it sends, because a proxy may count only what we send. */
    self->needs_ping |= now_ms - self->pinged_ms >= interval_ms &&
                        (self->is_hidden || now_ms - self->received_ms >= interval_ms);
    bool resumes = now_ms - self->synced_ms >= MOST_DRAINING_MS && stop_draining(self);
    bool has_stale_batch =
        is_watching(self) && self->cursor != room->head && now_ns > room->due_ns + ROOM_PAUSED_NS;
    self->frames_due |= has_stale_batch;
    return self->needs_ping || resumes || has_stale_batch;
}

static buffer *clear_scratch(session_context *context) {
    buffer_clear(&context->scratch);
    return &context->scratch;
}

/* Appends what is in the scratch buffer as one WebSocket message. */
static void add_scratch(const session *self, const session_context *context, buffer *out) {
    websocket_add_message(out, self->form, context->scratch.bytes, context->scratch.size);
}

static void add_hello(session *self, session_context *context, buffer *out) {
    const room_stream *room = self->room;
    hello_address(room->shared_hello->bytes, room->shared_hello->size, self->id,
                  context->settings->home, self->form, clear_scratch(context));
    add_scratch(self, context, out);
    self->hello_count = room->hello_count;
    self->needs_keyframe = true;
}

/* Moves the cursor to the head, and returns what gets the viewer there. */
static const uint8_t *catch_up(session *self, session_context *context, uint64_t now_ms,
                               size_t *size) {
    room_stream *room = self->room;
    uint64_t cursor = self->cursor;
    *size = 0;
    self->cursor = room->head;
    if (!self->needs_keyframe) {
        if (cursor == room->head) {
            return NULL;
        }
        const uint8_t *frames = room_stream_since(room, self->form, cursor, size);
        if (frames) {
            counter_add(&context->counters->frames, (int64_t)(room->head - cursor));
            return frames;
        }
        counter_add(&context->counters->resyncs, 1);
    }
    self->needs_keyframe = false;
    self->synced_ms = now_ms;
    counter_add(&context->counters->frames, 1);
    const buffer *keyframe = room_stream_keyframe(room, self->form, clear_scratch(context));
    *size = keyframe->size;
    return keyframe->bytes;
}

static unsigned choose_pace(const session *self, const session_context *context, uint64_t now_ms) {
    const room_stream *room = self->room;
    return session_is_active(self, now_ms) ? 1 : pacer_pace_at(context->pacer, room->hello.rate);
}

static void add_pongs(session *self, session_context *context, buffer *out) {
    pong answer = {.time_s = room_stream_time_s(self->room, uv_hrtime()),
                   .epoch = self->room->hello.epoch};
    for (size_t at = 0; at < self->pings.size; at += sizeof(double)) {
        answer.t_ms = bytes_read_double(self->pings.bytes + at);
        pong_write(&answer, self->form, clear_scratch(context));
        add_scratch(self, context, out);
    }
    buffer_free(&self->pings);
}

/* The pace changes only as a batch goes out, so a change of it is staggered as the batches are. */
const uint8_t *session_take_output(session *self, session_context *context, uint64_t now_ms,
                                   size_t *size) {
    bool is_live = self->room->is_live;
    bool streams = is_live && self->frames_due && is_watching(self);
    unsigned pace = streams ? choose_pace(self, context, now_ms) : self->pace;
    self->frames_due = false;
    if (streams && !lacks_hello(self) && pace == self->pace && !self->pings.size &&
        !self->needs_ping) {
        return catch_up(self, context, now_ms, size); /* nearly always: straight from the ring */
    }

    buffer *out = &context->output;
    buffer_clear(out);
    if (streams && lacks_hello(self)) {
        add_hello(self, context, out);
    }
    const uint8_t *frames = streams ? catch_up(self, context, now_ms, size) : NULL;
    if (frames) {
        buffer_add(out, frames, *size);
    }
    if (pace != self->pace) {
        set_pace(self, context, pace);
        pace_write(pace, self->form, clear_scratch(context));
        add_scratch(self, context, out);
    }
    if (is_live && self->pings.size) {
        add_pongs(self, context, out);
    }
    if (self->needs_ping) {
        self->needs_ping = false;
        self->pinged_ms = now_ms;
        websocket_add_ping(out);
    }
    *size = out->size;
    return out->bytes;
}
