#include "clients/bot/load/member.h"

#include <math.h>

#include "clients/bot/session.h"

enum { SLOW_READING_S = 1 }; /* between stalls */

/* The server may skip such a viewer ahead, so that is no loss. */
static bool is_excused(const member *self) {
    const role *playing = self->activity ? self->activity->hand.role : NULL;
    return self->slow || (playing && playing->hides);
}

static void write_off_outstanding(member *self) {
    if (!is_excused(self)) {
        self->venue->tally->frames_expected += ledger_outstanding(&self->ledger);
    }
}

static void leave(member *self, double now_s) {
    self->state = MEMBER_LEAVING;
    viewer_leave(&self->viewer, now_s);
    *self->due_s = now_s;
}

/* ---- Frames ---- */

static void arrive(member *self, double now_s) {
    tally *found = self->venue->tally;
    self->state = MEMBER_PRESENT;
    self->turn_s = now_s + SLOW_READING_S;
    self->venue->joining--;
    found->connected += !self->ever_joined;
    found->decoding += !self->ever_joined && self->viewer.decodes;
    found->present++;
    found->joins++;
    self->ever_joined = true;
    if (self->activity && self->activity->started) {
        member_begin_acting(self, now_s);
    }
    *self->due_s = now_s;
}

/* After a hello the steps start anew, and nobody can say what the old stream still had to give. */
static void start_stream(member *self, double now_s) {
    ledger_open(&self->ledger, self->viewer.rate, self->viewer.step, now_s);
    if (self->activity) {
        echo_init(&self->activity->echo, &self->viewer.layout);
    }
    if (self->state == MEMBER_JOINING) {
        arrive(self, now_s);
    } else if (self->state == MEMBER_SETTLING) {
        ledger_close(&self->ledger, now_s);
    }
}

static void count_frame(member *self, const arrival *news) {
    tally *found = self->venue->tally;
    ledger_entry entry = ledger_enter(&self->ledger, self->viewer.step, news->now_s);
    if (self->slow) {
        found->slow_resyncs += news->type == MESSAGE_KEYFRAME;
        found->slow_frames_skipped += entry.expected - entry.received;
    } else if (!is_excused(self)) {
        found->frames_expected += entry.expected;
        if (entry.received) {
            found->frames_received++;
            found->frame_bytes += news->size;
            histogram_add(&found->frame_delay, entry.delay_s);
        }
    }
}

static void on_frame(void *owner, const arrival *news) {
    member *self = owner;
    tally *found = self->venue->tally;
    if (news->first) {
        start_stream(self, news->now_s);
    } else {
        count_frame(self, news);
    }
    found->checksums_right += self->viewer.decodes && news->type != MESSAGE_DELTA;
    if (self->activity) {
        echo_hear(&self->activity->echo, &self->viewer.state, self->viewer.id, news->now_s,
                  &found->input_latency);
    }
    if (self->state == MEMBER_SETTLING && ledger_outstanding(&self->ledger) == 0) {
        leave(self, news->now_s);
    }
}

/* ---- Endings ---- */

static void fail_to_join(member *self, const ending *why) {
    tally *found = self->venue->tally;
    self->venue->joining--;
    self->venue->last_failure = *why;
    reasons_add(why->kind == ENDING_FAILED ? &found->failures : &found->refusals, why);
}

static void suffer_drop(member *self, const ending *why) {
    tally *found = self->venue->tally;
    if (self->slow && self->viewer.fault == STREAM_OK) {
        found->slow_evictions++;
        self->comes_back |= self->state == MEMBER_PRESENT;
    } else {
        reasons_add(&found->drops, why);
    }
    if (self->state == MEMBER_SETTLING) {
        write_off_outstanding(self);
    }
}

static void on_ended(void *owner, const ending *why) {
    member *self = owner;
    tally *found = self->venue->tally;
    self->venue->connections--;
    found->gaps += self->viewer.fault == STREAM_GAP;
    found->checksum_failures += self->viewer.fault == STREAM_BAD_CHECKSUM;

    member_state was = self->state;
    if (was == MEMBER_JOINING) {
        fail_to_join(self, why);
    } else if (was != MEMBER_LEAVING) {
        suffer_drop(self, why);
    }
    found->present -= was == MEMBER_PRESENT;
    self->state = was == MEMBER_PRESENT ? MEMBER_DROPPED : MEMBER_ABSENT;
    if (self->comes_back) {
        member_join(self, session_now_s());
    }
}

/* ---- Doing ---- */

void member_join(member *self, double now_s) {
    static const viewer_listener LISTENER = {.frame = on_frame, .ended = on_ended};
    viewer_traits traits = {
        .room_number = self->room_number,
        .decodes = self->checked || self->activity,
        .narrow = self->slow,
    };
    self->state = MEMBER_JOINING;
    self->comes_back = false;
    self->venue->joining++;
    self->venue->connections++;
    viewer_open(&self->viewer, self->venue->dialer, traits, &LISTENER, self, now_s);
    *self->due_s = now_s;
}

void member_begin_acting(member *self, double now_s) {
    self->activity->hand = hand_make(&self->venue->plan->script, self->activity->number, now_s);
    self->activity->started = true;
    *self->due_s = now_s;
}

/* Returns when there is more to send. */
static double act(member *self, double now_s) {
    activity *doing = self->activity;
    input batch[VIEWER_BATCH_MAX];
    size_t count = 0;
    while (count < VIEWER_BATCH_MAX && hand_due_s(&doing->hand) <= now_s) {
        double due_s = hand_due_s(&doing->hand);
        batch[count] = hand_take(&doing->hand);
        if (self->viewer.following && !self->viewer.hidden) {
            echo_send(&doing->echo, &batch[count], due_s, now_s,
                      &self->venue->tally->input_latency);
        }
        count++;
    }
    viewer_send(&self->viewer, batch, count);
    return fmax(hand_due_s(&doing->hand), count > 0 ? now_s + VIEWER_MESSAGE_GAP_MS / 1e3 : 0);
}

/* Returns when it next changes over. */
static double dawdle(member *self, double now_s) {
    if (now_s >= self->turn_s) {
        bool stalls = !self->viewer.stalled;
        if (!stalls) {
            viewer_ping(&self->viewer, now_s * 1000); /* owns up to how far behind it is */
        }
        viewer_stall(&self->viewer, stalls, now_s);
        self->turn_s = now_s + (stalls ? self->venue->plan->stall_s : SLOW_READING_S);
    }
    return self->turn_s;
}

void member_tend(member *self, double now_s) {
    double next_s = INFINITY;
    if (self->state == MEMBER_PRESENT && self->slow) {
        next_s = dawdle(self, now_s);
    } else if (self->state == MEMBER_PRESENT && self->activity && self->activity->started) {
        next_s = act(self, now_s);
    } else if (self->state == MEMBER_SETTLING && now_s < self->turn_s) {
        next_s = self->turn_s;
    } else if (self->state == MEMBER_SETTLING) {
        write_off_outstanding(self);
        leave(self, now_s);
    }
    *self->due_s = fmin(next_s, viewer_tend(&self->viewer, now_s));
}

void member_retire(member *self, bool comes_back, double now_s) {
    self->comes_back = comes_back;
    if (self->state == MEMBER_JOINING) {
        self->venue->joining--;
        leave(self, now_s);
    } else if (self->state == MEMBER_DROPPED) {
        ledger_close(&self->ledger, now_s);
        write_off_outstanding(self);
        self->state = MEMBER_ABSENT;
    } else if (self->state == MEMBER_PRESENT) {
        ledger_close(&self->ledger, now_s);
        self->venue->tally->present--;
        self->state = MEMBER_SETTLING;
        self->turn_s = now_s + self->venue->plan->grace_s;
        *self->due_s = now_s;
        if (is_excused(self) || ledger_outstanding(&self->ledger) == 0) {
            leave(self, now_s);
        }
    }
}
