/* A stream of frames. The encoder and every decoder keep the same `stream`, so that any decoder can
 * also write a keyframe for a newcomer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "protocol/bits.h"
#include "protocol/layout.h"

enum { STREAM_MAX_EVENTS = 255 };

typedef struct stream_event {
    uint8_t kind;      /* an index into the layout's event kinds */
    uint8_t age_steps; /* how long before the frame's step it happened */
    int32_t slots[LAYOUT_MAX_EVENT_FIELDS];
} stream_event;

typedef struct stream {
    const layout *layout; /* borrowed; outlives the stream */
    unsigned steps_per_frame;
    bool started; /* false until a keyframe, and again after any error */
    uint64_t step;
    int32_t *slots;
    int32_t *slopes;         /* each slot's last change; 0 for a held slot */
    struct slot_rule *rules; /* each slot's width and predictor, flattened out of the layout */

    /* An encoder's: the residuals of the frame that is being put, less the zeros. */
    sparse_entry *surprises;
    size_t surprise_count, surprise_capacity;

    /* A decoder's. */
    stream_event *events; /* of the last frame */
    size_t event_count, event_capacity;
    size_t moving_count; /* no slot from here on has a slope */
    int32_t *residuals;  /* scratch */
} stream;

typedef enum stream_status {
    STREAM_OK,
    STREAM_MALFORMED,
    STREAM_NO_KEYFRAME, /* a delta with nothing to apply it to */
    STREAM_GAP,         /* a delta that is not the next one */
    STREAM_BAD_CHECKSUM,
} stream_status;

void stream_init(stream *self, const layout *fields, unsigned rate);
void stream_free(stream *self);

/* Encoding. Sets the state that the stream starts from. */
void stream_start(stream *self, uint64_t step, const int32_t *slots);

/* Moves on one frame to `slots`, and appends the delta that takes a decoder there. About one a
 * second carries a checksum. */
void stream_write_delta(stream *self, const int32_t *slots, const stream_event *events,
                        size_t event_count, buffer *out);

/* The same in pieces, so that what stands still costs nothing. Put runs of the new frame's slots in
 * ascending order, and then finish. A put returns whether its run is moving: one that is not may be
 * left out of later frames, for as long as its values stay the same. */
bool stream_put(stream *self, size_t first, const int32_t *values, size_t count);
void stream_finish_delta(stream *self, const stream_event *events, size_t event_count, buffer *out);

/* Says that such a run is soon to be put. */
void stream_prefetch(const stream *self, size_t first, size_t count);

/* Appends a keyframe of the present state. */
void stream_write_keyframe(const stream *self, buffer *out);

/* Decoding. Applies one keyframe or delta, type byte included. */
stream_status stream_read(stream *self, const uint8_t *frame, size_t size);

/* Follows the steps of a stream without decoding it, to find gaps cheaply: a keyframe sets `*step`,
 * and a delta must be the one after it. */
stream_status stream_skim(uint64_t *step, unsigned rate, const uint8_t *frame, size_t size);

uint32_t stream_checksum(const stream *self);
const char *stream_status_name(stream_status status);

/* Appends the state and the last frame's events as one `{"type":"state",...}`, with no newline. */
void stream_write_json(const stream *self, buffer *out);
