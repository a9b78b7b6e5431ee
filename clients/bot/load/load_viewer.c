#include "clients/bot/load/load_viewer.h"

#include <math.h>

#include "clients/bot/session.h"

enum { SLOW_READING_S = 1 }; /* between stalls */

/* The server may skip such a viewer ahead, so that is no loss. */
static bool may_skip_frames(const load_viewer *self) {
    const track *playing = self->activity ? self->activity->input_source.track : NULL;
    return self->slow || (playing && playing->hides);
}

static void count_outstanding_as_lost(load_viewer *self) {
    if (!may_skip_frames(self)) {
        self->context->report->frames_expected += frame_counter_outstanding(&self->frame_counter);
    }
}

static void leave(load_viewer *self, double now_s) {
    self->state = LOAD_VIEWER_LEAVING;
    viewer_leave(&self->viewer, now_s);
    *self->due_s = now_s;
}

/* ---- Frames ---- */

static void arrive(load_viewer *self, double now_s) {
    report *found = self->context->report;
    self->state = LOAD_VIEWER_PRESENT;
    self->turn_s = now_s + SLOW_READING_S;
    self->context->joining--;
    found->connected += !self->ever_joined;
    found->decoding += !self->ever_joined && self->viewer.decodes;
    found->present++;
    found->joins++;
    self->ever_joined = true;
    if (self->activity && self->activity->started) {
        load_viewer_begin_acting(self, now_s);
    }
    *self->due_s = now_s;
}

/* After a hello the steps start anew, and frames missing from the old stream cannot be counted. */
static void start_stream(load_viewer *self, double now_s) {
    frame_counter_open(&self->frame_counter, self->viewer.rate, self->viewer.step, now_s);
    if (self->activity) {
        latency_probe_init(&self->activity->latency_probe, &self->viewer.layout);
    }
    if (self->state == LOAD_VIEWER_JOINING) {
        arrive(self, now_s);
    } else if (self->state == LOAD_VIEWER_SETTLING) {
        frame_counter_close(&self->frame_counter, now_s);
    }
}

static void count_frame(load_viewer *self, const frame_info *info) {
    report *found = self->context->report;
    frame_count entry = frame_counter_add(&self->frame_counter, self->viewer.step, info->now_s);
    if (self->slow) {
        found->slow_resyncs += info->type == MESSAGE_KEYFRAME;
        found->slow_frames_skipped += entry.expected - entry.received;
    } else if (!may_skip_frames(self)) {
        found->frames_expected += entry.expected;
        if (entry.received) {
            found->frames_received++;
            found->frame_bytes += info->size;
            histogram_add(&found->frame_delay, entry.delay_s);
        }
    }
}

static void on_frame(void *owner, const frame_info *info) {
    load_viewer *self = owner;
    report *found = self->context->report;
    if (info->first) {
        start_stream(self, info->now_s);
    } else {
        count_frame(self, info);
    }
    found->checksums_right += self->viewer.decodes && info->type != MESSAGE_DELTA;
    if (self->activity) {
        latency_probe_read_frame(&self->activity->latency_probe, &self->viewer.state,
                                 self->viewer.id, info->now_s, &found->input_latency);
    }
    if (self->state == LOAD_VIEWER_SETTLING &&
        frame_counter_outstanding(&self->frame_counter) == 0) {
        leave(self, info->now_s);
    }
}

/* ---- Endings ---- */

static void fail_to_join(load_viewer *self, const ending *why) {
    report *found = self->context->report;
    self->context->joining--;
    self->context->last_failure = *why;
    reasons_add(why->kind == ENDING_FAILED ? &found->failures : &found->refusals, why);
}

static void count_drop(load_viewer *self, const ending *why) {
    report *found = self->context->report;
    if (self->slow && self->viewer.fault == STREAM_OK) {
        found->slow_evictions++;
        self->comes_back |= self->state == LOAD_VIEWER_PRESENT;
    } else {
        reasons_add(&found->drops, why);
    }
    if (self->state == LOAD_VIEWER_SETTLING) {
        count_outstanding_as_lost(self);
    }
}

static void on_ended(void *owner, const ending *why) {
    load_viewer *self = owner;
    report *found = self->context->report;
    self->context->connections--;
    found->gaps += self->viewer.fault == STREAM_GAP;
    found->checksum_failures += self->viewer.fault == STREAM_BAD_CHECKSUM;

    load_viewer_state was = self->state;
    if (was == LOAD_VIEWER_JOINING) {
        fail_to_join(self, why);
    } else if (was != LOAD_VIEWER_LEAVING) {
        count_drop(self, why);
    }
    found->present -= was == LOAD_VIEWER_PRESENT;
    self->state = was == LOAD_VIEWER_PRESENT ? LOAD_VIEWER_DROPPED : LOAD_VIEWER_ABSENT;
    if (self->comes_back) {
        load_viewer_join(self, session_now_s());
    }
}

/* ---- Doing ---- */

void load_viewer_join(load_viewer *self, double now_s) {
    static const viewer_listener LISTENER = {.frame = on_frame, .ended = on_ended};
    viewer_options options = {
        .room_number = self->room_number,
        .decodes = self->checked || self->activity,
        .narrow = self->slow,
    };
    self->state = LOAD_VIEWER_JOINING;
    self->comes_back = false;
    self->context->joining++;
    self->context->connections++;
    viewer_open(&self->viewer, self->context->dialer, options, &LISTENER, self, now_s);
    *self->due_s = now_s;
}

void load_viewer_begin_acting(load_viewer *self, double now_s) {
    self->activity->input_source =
        input_source_make(&self->context->plan->script, self->activity->number, now_s);
    self->activity->started = true;
    *self->due_s = now_s;
}

/* Returns when there is more to send. */
static double act(load_viewer *self, double now_s) {
    activity *doing = self->activity;
    input batch[VIEWER_BATCH_MAX];
    size_t count = 0;
    while (count < VIEWER_BATCH_MAX && input_source_due_s(&doing->input_source) <= now_s) {
        double due_s = input_source_due_s(&doing->input_source);
        batch[count] = input_source_take(&doing->input_source);
        if (self->viewer.following && !self->viewer.hidden) {
            latency_probe_note_input(&doing->latency_probe, &batch[count], due_s, now_s,
                                     &self->context->report->input_latency);
        }
        count++;
    }
    viewer_send(&self->viewer, batch, count);
    return fmax(input_source_due_s(&doing->input_source),
                count > 0 ? now_s + VIEWER_MESSAGE_GAP_MS / 1e3 : 0);
}

/* Returns when it next changes over. */
static double read_slowly(load_viewer *self, double now_s) {
    if (now_s >= self->turn_s) {
        bool stalls = !self->viewer.stalled;
        if (!stalls) {
            viewer_ping(&self->viewer, now_s * 1000); /* tells the server how far behind it is */
        }
        viewer_stall(&self->viewer, stalls, now_s);
        self->turn_s = now_s + (stalls ? self->context->plan->stall_s : SLOW_READING_S);
    }
    return self->turn_s;
}

void load_viewer_poll(load_viewer *self, double now_s) {
    double next_s = INFINITY;
    if (self->state == LOAD_VIEWER_PRESENT && self->slow) {
        next_s = read_slowly(self, now_s);
    } else if (self->state == LOAD_VIEWER_PRESENT && self->activity && self->activity->started) {
        next_s = act(self, now_s);
    } else if (self->state == LOAD_VIEWER_SETTLING && now_s < self->turn_s) {
        next_s = self->turn_s;
    } else if (self->state == LOAD_VIEWER_SETTLING) {
        count_outstanding_as_lost(self);
        leave(self, now_s);
    }
    *self->due_s = fmin(next_s, viewer_poll(&self->viewer, now_s));
}

void load_viewer_finish(load_viewer *self, bool comes_back, double now_s) {
    self->comes_back = comes_back;
    if (self->state == LOAD_VIEWER_JOINING) {
        self->context->joining--;
        leave(self, now_s);
    } else if (self->state == LOAD_VIEWER_DROPPED) {
        frame_counter_close(&self->frame_counter, now_s);
        count_outstanding_as_lost(self);
        self->state = LOAD_VIEWER_ABSENT;
    } else if (self->state == LOAD_VIEWER_PRESENT) {
        frame_counter_close(&self->frame_counter, now_s);
        self->context->report->present--;
        self->state = LOAD_VIEWER_SETTLING;
        self->turn_s = now_s + self->context->plan->grace_s;
        *self->due_s = now_s;
        if (may_skip_frames(self) || frame_counter_outstanding(&self->frame_counter) == 0) {
            leave(self, now_s);
        }
    }
}
