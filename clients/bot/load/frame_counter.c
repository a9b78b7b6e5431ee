#include "clients/bot/load/frame_counter.h"

#include <math.h>

#include "protocol/message.h"

/* How much slower than ours a server's clock may run, as a share: twice what a cheap crystal does.
 */
static const double CLOCK_TOLERANCE = 200e-6;

static double seconds_of(uint64_t steps) {
    return (double)steps / STEPS_PER_SECOND;
}

void frame_counter_open(frame_counter *self, unsigned rate, uint64_t step, double now_s) {
    *self = (frame_counter){
        .steps_per_frame = STEPS_PER_SECOND / rate,
        .step = step,
        .last_step = UINT64_MAX,
        .origin_s = now_s - seconds_of(step),
    };
}

frame_count frame_counter_add(frame_counter *self, uint64_t step, double now_s) {
    uint64_t reached = step < self->last_step ? step : self->last_step;
    if (reached <= self->step) {
        return (frame_count){0};
    }
    uint64_t advance = reached - self->step;
    double origin_s = now_s - seconds_of(step);
    self->origin_s = fmin(self->origin_s + CLOCK_TOLERANCE * seconds_of(advance), origin_s);
    self->step = reached;
    return (frame_count){
        .expected = (advance + self->steps_per_frame - 1) / self->steps_per_frame,
        .received = reached == step,
        .delay_s = origin_s - self->origin_s,
    };
}

void frame_counter_close(frame_counter *self, double now_s) {
    double behind_s = now_s - self->origin_s - seconds_of(self->step);
    uint64_t frames = (uint64_t)fmax(behind_s / seconds_of(self->steps_per_frame), 0);
    self->last_step = self->step + frames * self->steps_per_frame;
}

uint64_t frame_counter_outstanding(const frame_counter *self) {
    return (self->last_step - self->step) / self->steps_per_frame;
}
