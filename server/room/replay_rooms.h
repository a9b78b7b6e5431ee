/* A feed's source that plays a recording. Each room plays it from the start, over and over, and
 * takes no notice of its viewers. */
#pragma once

#include <uv.h>

#include "feed/feed.h"
#include "room/playback.h"

typedef struct replay_rooms replay_rooms;

/* Attaches itself to `to`, and caches the scene. `sample` has played at least one frame; the
 * recording's bytes must outlive it. */
replay_rooms *replay_rooms_create(uv_loop_t *loop, feed *to, const playback *sample);

/* After feed_destroy. The memory goes when the loop next turns. */
void replay_rooms_destroy(replay_rooms *self);
