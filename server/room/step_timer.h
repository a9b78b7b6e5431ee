/* The one clock that all rooms step by, so that their frames reach the workers in one batch. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "base/buffer.h"

/* `due_ns` is the moment, by uv_hrtime(), that the tick stands for. */
typedef void step_timer_tick(void *context, uint64_t due_ns);

enum { STEP_TIMER_BUCKETS = 9 };

typedef struct step_timer {
    uv_timer_t timer;
    unsigned rate;
    step_timer_tick *tick;
    void *context;
    uint64_t origin_ns;
    uint64_t ticks; /* since the origin */

    uint64_t late_steps, skipped_steps;
    uint64_t busy_ns;
    uint64_t ticks_by_duration[STEP_TIMER_BUCKETS];
} step_timer;

void step_timer_init(step_timer *self, uv_loop_t *loop, unsigned rate, step_timer_tick *tick,
                     void *context);

/* Starts it, unless it is running. Returns when the last tick was due, or now if it is new. */
uint64_t step_timer_start(step_timer *self);
void step_timer_stop(step_timer *self);

/* `on_closed` gets a handle whose `data` is the context. */
void step_timer_close(step_timer *self, uv_close_cb on_closed);

/* In Prometheus's text format. */
void step_timer_write_metrics(const step_timer *self, buffer *out);
