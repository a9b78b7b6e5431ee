#include "encoded_world.h"

#include <stdlib.h>

#include "base/memory.h"

encoded_world encoded_world_start(world *run) {
    const layout *fields = world_layout(run);
    encoded_world made = {run, .slots = memory_take(fields->slot_count, sizeof(int32_t))};
    stream_init(&made.encoder, fields, RATE);
    world_quantise(run, made.slots);
    stream_start(&made.encoder, 0, made.slots);
    return made;
}

void encoded_world_frame(encoded_world *self) {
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
    size_t updated = world_update_slots(self->run, self->slots);
    buffer_clear(&self->delta);
    stream_write_delta_within(&self->encoder, self->slots, updated, events, count, &self->delta);
}

void encoded_world_end(encoded_world *self) {
    stream_free(&self->encoder);
    free(self->slots);
    buffer_free(&self->delta);
    world_destroy(self->run);
}

double encoded_world_mean_bytes(encoded_world *self, int frames) {
    size_t bytes = 0;
    for (int frame = 0; frame < frames; frame++) {
        encoded_world_frame(self);
        bytes += self->delta.size;
    }
    return (double)bytes / frames;
}
