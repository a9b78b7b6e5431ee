/* The end of the feed at which rooms are run: here, in a cluster, or from a recording. Every call
 * and callback is on the feed's own thread. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/buffer.h"
#include "feed/feed.h"
#include "protocol/input.h"

typedef struct channel channel;

typedef struct feed_source {
    /* A room has its first subscriber. On FEED_ACCEPTED, `*room` is passed to the calls below, and
     * the source calls channel_open and sends a keyframe, now or when it can. */
    feed_refusal (*open)(void *source, const room_address *address, channel *out, void **room);

    /* The last subscriber has gone, and the channel with it. */
    void (*close)(void *room);

    /* Appends a keyframe of the last frame sent, for a worker that subscribes late. */
    void (*write_keyframe)(void *room, buffer *out);

    void (*join)(void *room, uint32_t viewer);
    void (*input)(void *room, uint32_t viewer, const input *sent);
    void (*leave)(void *room, uint32_t viewer);
} feed_source;

void feed_attach(feed *self, const feed_source *calls, void *source);

/* Serves the requests that are waiting. Joins and leaves wake the feed by themselves; inputs may
 * wait for this call, which a source makes before each step, so that a crowd costs no wake-ups. */
void feed_poll(feed *self);

/* Makes `first` the next id that feed_next_viewer gives. They start at 1. */
void feed_number_viewers_from(feed *self, uint32_t first);

/* The last id that was given, or the one before the first. */
uint32_t feed_last_viewer(feed *self);

void feed_set_degraded(feed *self, bool degraded);

/* Starts an epoch. The next frame must be a keyframe. `scene` is kept in the scene cache meanwhile.
 */
void channel_open(channel *self, const void *shared_hello, size_t size, const scene_asset *scene);

/* Sends a keyframe or a delta to every subscriber. See feed_listener for `due_ns`. */
void channel_send(channel *self, const void *frame, size_t size, uint64_t due_ns);

/* Turns every subscriber away. `close` still follows, once they have gone. */
void channel_refuse(channel *self, feed_refusal why);
