/* Counts the frames that one viewer should get: every frame after its first, up to the room's clock
 * at the moment that the counter is closed. That clock is worked out from our own, never from the
 * newest frame, so a server that has fallen behind or stopped is still held to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct frame_counter {
    unsigned steps_per_frame;
    uint64_t step;      /* the newest that has been counted */
    uint64_t last_step; /* the last that it should get; UINT64_MAX until it is closed */
    double origin_s;    /* when the room's clock read 0, going by the promptest frame so far */
} frame_counter;

typedef struct frame_count {
    uint64_t expected; /* frames that this one accounts for: itself, and any that it skipped */
    bool received;     /* false for a repeat, and for a frame after `last_step` */
    double delay_s;    /* compared with the promptest frame */
} frame_count;

/* Starts from the first keyframe, which is not itself counted. */
void frame_counter_open(frame_counter *self, unsigned rate, uint64_t step, double now_s);

frame_count frame_counter_add(frame_counter *self, uint64_t step, double now_s);

/* Frames due after `now_s` do not count. */
void frame_counter_close(frame_counter *self, double now_s);

/* The frames that a closed counter still waits for. */
uint64_t frame_counter_outstanding(const frame_counter *self);
