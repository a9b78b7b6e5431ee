/* Reads a recording frame by frame. To verify it, it also runs the world again from the inputs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/feed.h"
#include "protocol/message.h"
#include "protocol/stream.h"
#include "room/recorded_scenes.h"
#include "room/recording.h"
#include "world/world.h"

typedef enum playback_status {
    PLAYBACK_OPENED, /* an epoch begins: see `scene` and `shared_hello` */
    PLAYBACK_FRAME,  /* see `frame`, and `stream` for its state */
    PLAYBACK_ENDED,
    PLAYBACK_CUT,    /* the file stops in the middle of a record */
    PLAYBACK_FAILED, /* see `error` */
} playback_status;

typedef struct playback {
    recording from;
    recorded_scenes *beside;
    room_address address;
    record scene, shared_hello, frame;
    hello hello;
    stream stream;
    uint64_t frames;
    buffer error;

    bool verifying;
    unsigned simulation; /* the version that it was recorded under */
    world *world;
    int32_t *slots;
} playback;

/* The bytes and `beside` are borrowed, and it must not be moved. False, with `error`, if they
 * cannot be played, or verified by this release. Free it either way. */
bool playback_open(playback *self, const uint8_t *bytes, size_t size, recorded_scenes *beside,
                   bool verify);
void playback_free(playback *self);

playback_status playback_next(playback *self);
