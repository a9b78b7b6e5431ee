/* A room's latest frames, ready for the wire and end to end, so that all that a viewer lacks is one
 * run of bytes. Frames are numbered without gaps, and a viewer's cursor is such a number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "protocol/message.h"

/* A ring holds its newest FRAME_RING_LEAST_FRAMES whatever their size, and more while they are
 * small. */
enum { FRAME_RING_LEAST_FRAMES = 16, FRAME_RING_MOST_BYTES = 256 * 1024 };

/* `{0}` is an empty ring. */
typedef struct frame_ring {
    buffer bytes;
    size_t *starts; /* of each frame, in `bytes` */
    size_t count, capacity;
    uint64_t first; /* the oldest frame's number */
} frame_ring;

void frame_ring_free(frame_ring *self);

/* Adds frame `number`, and forgets some of those before the newest `keep`. A number that is not the
 * next one starts the ring afresh. */
void frame_ring_add(frame_ring *self, uint64_t number, message_form form, const void *frame,
                    size_t size, size_t keep);

/* Every frame from `cursor` on. NULL if the ring does not have that frame. */
const uint8_t *frame_ring_since(const frame_ring *self, uint64_t cursor, size_t *size);
