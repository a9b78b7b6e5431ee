#include "gateway/viewers/frame_ring.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "gateway/viewers/websocket_frame.h"

void frame_ring_free(frame_ring *self) {
    buffer_free(&self->bytes);
    free(self->starts);
    *self = (frame_ring){0};
}

/* Moving the newer half down now and then, rather than wrapping, keeps the frames in one run. */
static void forget_older_half(frame_ring *self) {
    size_t forgotten = self->count / 2;
    size_t cut = self->starts[forgotten];
    self->first += forgotten;
    self->count -= forgotten;
    self->bytes.size -= cut;
    memmove(self->bytes.bytes, self->bytes.bytes + cut, self->bytes.size);
    for (size_t i = 0; i < self->count; i++) {
        self->starts[i] = self->starts[i + forgotten] - cut;
    }
}

void frame_ring_add(frame_ring *self, uint64_t number, message_form form, const void *frame,
                    size_t size, size_t keep) {
    if (number != self->first + self->count) {
        buffer_clear(&self->bytes);
        self->first = number;
        self->count = 0;
    }
    bool is_full = self->count >= 2 * keep || self->bytes.size > FRAME_RING_MOST_BYTES;
    if (is_full && self->count / 2 >= FRAME_RING_LEAST_FRAMES) {
        forget_older_half(self);
    }
    self->starts = memory_grow(self->starts, &self->capacity, self->count + 1, sizeof(size_t));
    self->starts[self->count++] = self->bytes.size;
    websocket_add_message(&self->bytes, form, frame, size);
}

const uint8_t *frame_ring_since(const frame_ring *self, uint64_t cursor, size_t *size) {
    if (cursor < self->first || cursor - self->first >= self->count) {
        return NULL;
    }
    size_t start = self->starts[cursor - self->first];
    *size = self->bytes.size - start;
    return self->bytes.bytes + start;
}
