#include "gateway/seat.h"

#include <stdlib.h>

#include "base/memory.h"
#include "gateway/websocket.h"
#include "gateway/worker.h"

enum {
    MS_PER_S = 1000,
    MOST_PING_INTERVAL_MS = 20 * MS_PER_S, /* well inside the minute that a proxy waits */
    PINGS_BEFORE_SILENCE = 3,
    MOST_DRAINING_MS = 3 * MS_PER_S, /* in case the pong never comes */
    MOST_WAITING_PINGS = 256,
};

/* After so long with no frame, the room has paused, and a batch cannot wait to be filled. */
static const uint64_t ROOM_PAUSED_NS = 350 * 1000 * 1000;

static audience *find_audience(worker *owner, const room_address *address) {
    lookup_entry *found = lookup_find(&owner->audiences, address);
    if (found) {
        return OWNER_OF(found, audience, entry);
    }
    audience *room = memory_take(1, sizeof *room);
    *room = (audience){.address = *address, .worker = owner};
    room->next_lane = (unsigned)owner->audiences.count; /* so that small rooms are staggered too */
    lookup_add(&owner->audiences, &room->entry, &room->address);
    room->subscription = feed_subscribe(owner->port, address, room);
    return room;
}

static void release_audience(audience *room) {
    feed_unsubscribe(room->subscription);
    lookup_remove(&room->worker->audiences, &room->entry);
    audience_free(room);
    free(room);
}

void seat_take(seat *self, worker *owner, const room_address *address, message_form form) {
    const gateway_settings *settings = &owner->shared->settings;
    uint64_t now_ms = uv_now(&owner->loop);
    audience *room = find_audience(owner, address);
    *self = (seat){
        .room = room,
        .form = (uint8_t)form,
        .pace = 1,
        .lane = (uint8_t)room->next_lane++,
        .frames_due = true,
        .needs_keyframe = true,
        .id = feed_next_viewer(owner->shared->rooms),
        .index = (uint32_t)room->seat_count,
        .heard_ms = now_ms,
        .pinged_ms = now_ms,
    };

    /* When the pace follows the load, a crowd that is arriving is the load: 2,000 a second, each
     * served in full for five seconds, would be more than a core can write to. */
    if (settings->pace != GATEWAY_PACE_AUTO) {
        self->active_until_ms = now_ms + settings->idle_ms;
    }
    room->seats =
        memory_grow(room->seats, &room->seat_capacity, room->seat_count + 1, sizeof(seat *));
    room->seats[room->seat_count++] = self;
    room->json_seat_count += form == FORM_JSON;
    feed_join(room->subscription, self->id);
}

static void set_pace(seat *self, unsigned pace) {
    counter_add(&self->room->worker->tally.paced_viewers, (pace > 1) - (self->pace > 1));
    self->pace = (uint8_t)pace;
}

static void set_hidden(seat *self, bool is_hidden) {
    counter_add(&self->room->worker->tally.hidden_viewers, is_hidden - self->is_hidden);
    self->is_hidden = is_hidden;
    self->needs_keyframe |= is_hidden;
}

void seat_leave(seat *self) {
    audience *room = self->room;
    set_pace(self, 1);
    set_hidden(self, false);
    chain_remove(&self->turn);
    buffer_free(&self->pings);
    intake_clear(&self->intake);

    seat *moved = room->seats[--room->seat_count];
    room->seats[self->index] = moved;
    moved->index = self->index;
    room->json_seat_count -= self->form == FORM_JSON;
    feed_leave(room->subscription, self->id);
    if (room->seat_count == 0) {
        release_audience(room);
    }
}

bool seat_is_active(const seat *self, uint64_t now_ms) {
    return now_ms < self->active_until_ms;
}

static bool is_watching(const seat *self) {
    return !self->is_hidden && !self->is_draining;
}

static bool lacks_hello(const seat *self) {
    return self->opening != self->room->openings;
}

bool seat_notice_frame(seat *self) {
    bool batch_is_full = ((self->room->head + self->lane) & (self->pace - 1U)) == 0;
    self->frames_due |= is_watching(self) && (batch_is_full || lacks_hello(self));
    return self->frames_due || (lacks_hello(self) && self->pings.size);
}

/* What is already with the kernel cannot be taken back, and a keyframe would only queue behind it.
 * So stop, and put a ping behind it instead: the pong tells when the way is clear. */
static void check_lag(seat *self, uint64_t reported_step, uint64_t now_ms) {
    const stream *decoder = &self->room->decoder;
    bool is_behind = reported_step != 0 && reported_step < decoder->step &&
                     decoder->step - reported_step > AUDIENCE_MOST_LAG_S * STEPS_PER_SECOND;

    /* Just after a keyframe, a report may be of the time before it. */
    bool is_news = now_ms - self->synced_ms > AUDIENCE_MOST_LAG_S * MS_PER_S;
    if (is_behind && is_news && is_watching(self) && !self->needs_keyframe && !lacks_hello(self)) {
        self->is_draining = self->needs_keyframe = self->needs_ping = true;
        self->synced_ms = now_ms;
        counter_add(&self->room->worker->tally.resyncs, 1);
    }
}

static bool stop_draining(seat *self) {
    bool was_draining = self->is_draining;
    self->is_draining = false;
    self->frames_due |= was_draining;
    return was_draining;
}

bool seat_hear_input(seat *self, const input *sent, uint64_t now_ms) {
    if (sent->type == INPUT_PING) {
        if (self->pings.size < MOST_WAITING_PINGS * sizeof(double)) {
            buffer_add_double(&self->pings, sent->ping.t_ms);
        }
        check_lag(self, sent->ping.step, now_ms);
        return true;
    }
    feed_input(self->room->subscription, self->id, sent);

    /* A page states its settings as it connects, with nobody doing anything. */
    if (self->has_spoken || sent->type != INPUT_VIEWER) {
        self->active_until_ms = now_ms + self->room->worker->shared->settings.idle_ms;
    }
    self->has_spoken = true;
    if (sent->type == INPUT_VIEWER && sent->viewer.hidden != SWITCH_UNCHANGED) {
        set_hidden(self, sent->viewer.hidden == SWITCH_ON);
    }
    bool flushes = is_watching(self) && (self->pace > 1 || self->needs_keyframe);
    self->frames_due |= flushes;
    return flushes;
}

bool seat_hear_pong(seat *self, uint64_t now_ms) {
    self->heard_ms = now_ms;
    return stop_draining(self);
}

bool seat_tend(seat *self, uint64_t now_ms) {
    const audience *room = self->room;
    uint64_t interval_ms =
        room->worker->shared->settings.limits.silence_s * MS_PER_S / PINGS_BEFORE_SILENCE;
    if (interval_ms > MOST_PING_INTERVAL_MS) {
        interval_ms = MOST_PING_INTERVAL_MS;
    }

    /* A hidden tab is pinged whatever it says, because a proxy may count only what we say. */
    self->needs_ping |= now_ms - self->pinged_ms >= interval_ms &&
                        (self->is_hidden || now_ms - self->heard_ms >= interval_ms);
    bool resumes = now_ms - self->synced_ms >= MOST_DRAINING_MS && stop_draining(self);
    bool is_stranded = is_watching(self) && self->cursor != room->head &&
                       room->worker->swept_ns > room->due_ns + ROOM_PAUSED_NS;
    self->frames_due |= is_stranded;
    return self->needs_ping || resumes || is_stranded;
}

/* Frames the message that has been written into the draft. */
static void add_draft(const seat *self, buffer *out) {
    buffer *draft = &self->room->worker->draft;
    websocket_add_message(out, self->form, draft->bytes, draft->size);
}

static buffer *fresh_draft(const seat *self) {
    buffer_clear(&self->room->worker->draft);
    return &self->room->worker->draft;
}

static void add_hello(seat *self, buffer *out) {
    const audience *room = self->room;
    hello_address(room->shared_hello->bytes, room->shared_hello->size, self->id,
                  room->worker->shared->settings.home, self->form, fresh_draft(self));
    add_draft(self, out);
    self->opening = room->openings;
    self->needs_keyframe = true;
}

/* Moves the cursor to the head, and returns what gets the viewer there. */
static const uint8_t *catch_up(seat *self, uint64_t now_ms, size_t *size) {
    audience *room = self->room;
    tally *counts = &room->worker->tally;
    uint64_t cursor = self->cursor;
    *size = 0;
    self->cursor = room->head;
    if (!self->needs_keyframe) {
        if (cursor == room->head) {
            return NULL;
        }
        const uint8_t *frames = audience_since(room, self->form, cursor, size);
        if (frames) {
            counter_add(&counts->frames, (int64_t)(room->head - cursor));
            return frames;
        }
        counter_add(&counts->resyncs, 1);
    }
    self->needs_keyframe = false;
    self->synced_ms = now_ms;
    counter_add(&counts->frames, 1);
    const buffer *keyframe = audience_keyframe(room, self->form, fresh_draft(self));
    *size = keyframe->size;
    return keyframe->bytes;
}

static unsigned fitting_pace(const seat *self, uint64_t now_ms) {
    const audience *room = self->room;
    return seat_is_active(self, now_ms) ? 1 : pacer_pace_at(&room->worker->pacer, room->hello.rate);
}

static void add_pongs(seat *self, buffer *out) {
    pong answer = {.time_s = audience_time_s(self->room, uv_hrtime()),
                   .epoch = self->room->hello.epoch};
    for (size_t at = 0; at < self->pings.size; at += sizeof(double)) {
        answer.t_ms = bytes_read_double(self->pings.bytes + at);
        pong_write(&answer, self->form, fresh_draft(self));
        add_draft(self, out);
    }
    buffer_free(&self->pings);
}

/* The pace changes only as a batch goes out, so a change of it is staggered as the batches are. */
const uint8_t *seat_settle(seat *self, uint64_t now_ms, size_t *size) {
    bool is_live = self->room->decoder.started;
    bool streams = is_live && self->frames_due && is_watching(self);
    unsigned pace = streams ? fitting_pace(self, now_ms) : self->pace;
    self->frames_due = false;
    if (streams && !lacks_hello(self) && pace == self->pace && !self->pings.size &&
        !self->needs_ping) {
        return catch_up(self, now_ms, size); /* nearly always: straight from the ring */
    }

    buffer *out = &self->room->worker->outgoing;
    buffer_clear(out);
    if (streams && lacks_hello(self)) {
        add_hello(self, out);
    }
    const uint8_t *frames = streams ? catch_up(self, now_ms, size) : NULL;
    if (frames) {
        buffer_add(out, frames, *size);
    }
    if (pace != self->pace) {
        set_pace(self, pace);
        pace_write(pace, self->form, fresh_draft(self));
        add_draft(self, out);
    }
    if (is_live && self->pings.size) {
        add_pongs(self, out);
    }
    if (self->needs_ping) {
        self->needs_ping = false;
        self->pinged_ms = now_ms;
        websocket_add_ping(out);
    }
    *size = out->size;
    return out->bytes;
}
