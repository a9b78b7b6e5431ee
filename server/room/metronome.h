/* The one clock that all rooms step by, so that their frames reach the workers in one batch. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "base/buffer.h"

/* `due_ns` is the moment, by uv_hrtime(), that the beat stands for. */
typedef void metronome_beat(void *context, uint64_t due_ns);

enum { METRONOME_BUCKETS = 9 };

typedef struct metronome {
    uv_timer_t timer;
    unsigned rate;
    metronome_beat *beat;
    void *context;
    uint64_t origin_ns;
    uint64_t beats; /* since the origin */

    uint64_t late_steps, skipped_steps;
    uint64_t busy_ns;
    uint64_t beats_by_duration[METRONOME_BUCKETS];
} metronome;

void metronome_init(metronome *self, uv_loop_t *loop, unsigned rate, metronome_beat *beat,
                    void *context);

/* Starts it, unless it is running. Returns when the last beat was due, or now if it has just begun.
 */
uint64_t metronome_start(metronome *self);
void metronome_stop(metronome *self);

/* `on_closed` gets a handle whose `data` is the context. */
void metronome_close(metronome *self, uv_close_cb on_closed);

/* In Prometheus's text format. */
void metronome_write_metrics(const metronome *self, buffer *out);
