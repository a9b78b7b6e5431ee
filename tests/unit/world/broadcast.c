#include "broadcast.h"

#include <stdlib.h>

#include "base/memory.h"

broadcast broadcast_start(world *run) {
    const layout *fields = world_layout(run);
    broadcast made = {run, .slots = memory_take(fields->slot_count, sizeof(int32_t))};
    stream_init(&made.encoder, fields, RATE);
    world_quantise(run, made.slots);
    stream_start(&made.encoder, 0, made.slots);
    return made;
}

void broadcast_frame(broadcast *self) {
    stream_event events[STREAM_MAX_EVENTS];
    size_t count = 0;
    for (int age = STEPS_PER_FRAME - 1; age >= 0; age--) {
        world_step(self->run);
        size_t end =
            count + world_quantise_events(self->run, events + count, STREAM_MAX_EVENTS - count);
        while (count < end) {
            events[count++].age_steps = (uint8_t)age;
        }
    }
    world_quantise(self->run, self->slots);
    buffer_clear(&self->delta);
    stream_write_delta(&self->encoder, self->slots, events, count, &self->delta);
}

void broadcast_end(broadcast *self) {
    stream_free(&self->encoder);
    free(self->slots);
    buffer_free(&self->delta);
    world_destroy(self->run);
}

double broadcast_mean_bytes(broadcast *self, int frames) {
    size_t bytes = 0;
    for (int frame = 0; frame < frames; frame++) {
        broadcast_frame(self);
        bytes += self->delta.size;
    }
    return (double)bytes / frames;
}
