/* The one seam between those who run rooms and those who serve viewers: frames go out, inputs come
 * in, and neither side calls the other or waits for it.
 *
 *     gateway worker (a thread each)             source (the feed's own thread)
 *     feed/port.h    -- requests -->    feed     feed/source.h
 *                    <--- news -----
 *
 * A channel is one room as the feed sees it. It is open while any worker subscribes to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "feed/scene_cache.h"

enum { FEED_NAME_MAX = 64 };

typedef struct room_address {
    char scene[FEED_NAME_MAX + 1];
    char room[FEED_NAME_MAX + 1];
} room_address;

/* Whether `name` can name a room: 1 to 64 of A-Z a-z 0-9 _ -. */
bool room_name_is_valid(const char *name);
bool room_address_equals(const room_address *a, const room_address *b);

/* Why a channel could not open, or cannot go on. */
typedef enum feed_refusal {
    FEED_ACCEPTED,
    FEED_UNKNOWN_SCENE,
    FEED_TOO_MANY_ROOMS,
} feed_refusal;

typedef struct feed feed;

/* `loop` is the source's. Attach a source (feed/source.h) before opening any port. */
feed *feed_create(uv_loop_t *loop);

/* Call on the source's thread once every port is closed. Serves the last requests, which close the
 * last channels, so the source must still be there. The memory goes as the loop runs out. */
void feed_destroy(feed *self);

/* Any thread may call the rest. */

scene_cache *feed_scene_cache(feed *self);

/* An id that no other viewer has; never 0. */
uint32_t feed_next_viewer(feed *self);

/* Whether the source has lost something that it depends on, and serves as best it can. */
bool feed_is_degraded(feed *self);
