/* A room's latest frames, ready for the wire and end to end, so that all that a viewer lacks is one
 * run of bytes. Frames are numbered without gaps, and a viewer's cursor is such a number. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "protocol/message.h"

/* A ring holds its newest RING_LEAST_FRAMES whatever their size, and more while they are small. */
enum { RING_LEAST_FRAMES = 16, RING_MOST_BYTES = 256 * 1024 };

/* `{0}` is an empty ring. */
typedef struct ring {
    buffer bytes;
    size_t *starts; /* of each frame, in `bytes` */
    size_t count, capacity;
    uint64_t first; /* the oldest frame's number */
} ring;

void ring_free(ring *self);

/* Adds frame `number`, and forgets some of those before the newest `keep`. A number that is not the
 * next one starts the ring afresh. */
void ring_add(ring *self, uint64_t number, message_form form, const void *frame, size_t size,
              size_t keep);

/* Every frame from `cursor` on. NULL if the ring does not have that frame. */
const uint8_t *ring_since(const ring *self, uint64_t cursor, size_t *size);
