/* The bytes of a recording: a signature, then records. docs/reference/stored-formats.md has the
 * format. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/room_update.h"

#define RECORDING_SUFFIX ".recording"

enum { RECORDING_FORMAT = 2 };

/* An epoch opens with a scene, a checkpoint, a hello and a keyframe, in that order. */
typedef enum record_type {
    RECORD_ABOUT = 'A',
    RECORD_SCENE = 'S',
    RECORD_SCENE_NAME = 'N', /* in place of a large scene: see recorded_scenes.h */
    RECORD_CHECKPOINT = 'C',
    RECORD_HELLO = 'H',
    RECORD_FRAME = 'F',
    RECORD_JOIN = UPDATE_JOIN,
    RECORD_INPUT = UPDATE_INPUT,
    RECORD_LEAVE = UPDATE_LEAVE,
} record_type;

typedef struct record {
    record_type type; /* or one that a later release added, to be passed over */
    const uint8_t *bytes;
    size_t size;
} record;

void recording_write_signature(buffer *out);
void recording_write(const record *next, buffer *out);

/* A place in a recording. Copy it to come back there. */
typedef struct recording {
    const uint8_t *bytes;
    size_t size;
    size_t at;
} recording;

/* Returns NULL, or why the bytes are not a recording that this release can open. */
const char *recording_open(recording *self, const uint8_t *bytes, size_t size);

typedef enum recording_status {
    RECORDING_MORE,
    RECORDING_ENDED,
    RECORDING_CUT, /* in the middle of a record */
} recording_status;

recording_status recording_next(recording *self, record *next);
