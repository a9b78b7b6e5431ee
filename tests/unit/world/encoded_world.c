#include "encoded_world.h"

#include <stdlib.h>

#include "../check.h"
#include "base/memory.h"

encoded_world encoded_world_start(world *run) {
    const layout *fields = world_layout(run);
    encoded_world made = {run, .slots = memory_take(fields->slot_count, sizeof(int32_t))};
    stream_init(&made.encoder, fields, RATE);
    world_start_stream(run, &made.encoder);
    return made;
}

void encoded_world_frame(encoded_world *self) {
    buffer_clear(&self->delta);
    world_advance_stream(self->run, &self->encoder, &self->delta);
    world_quantise(self->run, self->slots);
    assert_memory_equal(self->slots, self->encoder.slots,
                        world_layout(self->run)->slot_count * sizeof *self->slots);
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
