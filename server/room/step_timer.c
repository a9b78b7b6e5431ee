#include "room/step_timer.h"

#include <inttypes.h>

#include "log/metric.h"
#include "protocol/message.h"

enum { NS_PER_MS = 1000000, NS_PER_S = 1000000000 };

/* After a longer stall, such as a suspended machine, the world goes on from where it stopped
 * instead of racing through the time that it missed. */
enum { CATCH_UP_MS = 1000 };

static const double BUCKET_BOUNDS_S[STEP_TIMER_BUCKETS - 1] = {0.0001, 0.0003, 0.001, 0.003,
                                                               0.01,   0.025,  0.05,  0.1};

static uint64_t due_ns(const step_timer *self, uint64_t tick) {
    return self->origin_ns + tick / self->rate * NS_PER_S +
           tick % self->rate * NS_PER_S / self->rate;
}

static void on_timer(uv_timer_t *timer);

static void schedule(step_timer *self) {
    uv_update_time(self->timer.loop);
    uint64_t now_ns = uv_hrtime();
    uint64_t next_ns = due_ns(self, self->ticks + 1);
    /* At least 1 ms, so that a loop that has fallen behind still polls between ticks. */
    uv_timer_start(&self->timer, on_timer,
                   1 + (next_ns > now_ns ? next_ns - now_ns : 0) / NS_PER_MS, 0);
}

static void count_duration(step_timer *self, uint64_t duration_ns) {
    size_t bucket = 0;
    while (bucket < STEP_TIMER_BUCKETS - 1 &&
           (double)duration_ns / NS_PER_S > BUCKET_BOUNDS_S[bucket]) {
        bucket++;
    }
    self->ticks_by_duration[bucket]++;
    self->busy_ns += duration_ns;
}

static void run_tick(step_timer *self, uint64_t now_ns) {
    unsigned steps_per_tick = STEPS_PER_SECOND / self->rate;
    uint64_t behind_ns = now_ns - due_ns(self, ++self->ticks);
    if (behind_ns > (uint64_t)CATCH_UP_MS * NS_PER_MS) {
        self->skipped_steps += behind_ns / (NS_PER_S / STEPS_PER_SECOND);
        self->origin_ns = now_ns;
        self->ticks = 0;
    } else if (behind_ns > NS_PER_S / self->rate) {
        self->late_steps += steps_per_tick;
    }
    self->tick(self->context, due_ns(self, self->ticks));
    count_duration(self, uv_hrtime() - now_ns);
}

static void on_timer(uv_timer_t *timer) {
    step_timer *self = (step_timer *)timer;
    schedule(self); /* so that the tick finds it running, and can stop it */
    uint64_t now_ns = uv_hrtime();
    if (now_ns >= due_ns(self, self->ticks + 1)) {
        run_tick(self, now_ns);
    }
    if (uv_is_active((uv_handle_t *)timer)) {
        schedule(self);
    }
}

void step_timer_init(step_timer *self, uv_loop_t *loop, unsigned rate, step_timer_tick *tick,
                     void *context) {
    *self = (step_timer){.rate = rate, .tick = tick, .context = context};
    uv_timer_init(loop, &self->timer);
    self->timer.data = context;
}

uint64_t step_timer_start(step_timer *self) {
    if (!uv_is_active((uv_handle_t *)&self->timer)) {
        self->origin_ns = uv_hrtime();
        self->ticks = 0;
        schedule(self);
    }
    return due_ns(self, self->ticks);
}

void step_timer_stop(step_timer *self) {
    uv_timer_stop(&self->timer);
}

void step_timer_close(step_timer *self, uv_close_cb on_closed) {
    uv_close((uv_handle_t *)&self->timer, on_closed);
}

void step_timer_write_metrics(const step_timer *self, buffer *out) {
    metric_write(out, "steps_late_total", "counter", "Steps that ran more than a frame late.",
                 self->late_steps);
    metric_write(out, "steps_skipped_total", "counter",
                 "Steps given up after a stall of over a second.", self->skipped_steps);
    metric_introduce(out, "step_seconds", "histogram",
                     "Time to step and encode one frame of every room.");
    uint64_t total = 0;
    for (size_t i = 0; i < STEP_TIMER_BUCKETS - 1; i++) {
        total += self->ticks_by_duration[i];
        buffer_printf(out, "meadow_step_seconds_bucket{le=\"%g\"} %" PRIu64 "\n",
                      BUCKET_BOUNDS_S[i], total);
    }
    total += self->ticks_by_duration[STEP_TIMER_BUCKETS - 1];
    buffer_printf(out,
                  "meadow_step_seconds_bucket{le=\"+Inf\"} %" PRIu64 "\n"
                  "meadow_step_seconds_sum %.6f\nmeadow_step_seconds_count %" PRIu64 "\n",
                  total, (double)self->busy_ns / NS_PER_S, total);
}
