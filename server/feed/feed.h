/* The one seam between those who run rooms and those who serve viewers: frames go out, inputs come
 * in, and neither side calls the other or waits for it.
 *
 *     gateway worker (a thread each)             source (the feed's own thread)
 *     feed/port.h    -- requests -->    feed     feed_source
 *                    <--- notices --
 *
 * The source runs the rooms: on this machine, in a cluster, or from a recording.
 * An owner's commands come the same way, by feed/control_port.h.
 * A channel is one room as the feed sees it. It is open while any worker subscribes to it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include <uv.h>

#include "feed/control_job.h"
#include "feed/mailbox.h"
#include "feed/room_address.h"
#include "feed/room_update.h"
#include "feed/scene_cache.h"

typedef struct feed feed;

/* `loop` is the source's. Attach a source before opening any port. */
feed *feed_create(uv_loop_t *loop);

/* Call on the source's thread once every port is closed. Serves the last requests, which close the
 * last channels, so the source must still be there. The memory goes as the loop runs out. */
void feed_destroy(feed *self);

/* For any thread. */

scene_cache *feed_scene_cache(feed *self);

/* Where ports post their requests. */
mailbox *feed_requests(feed *self);

/* An id that no other viewer has; never 0. */
uint32_t feed_next_viewer(feed *self);

/* Whether the source has lost something that it depends on, and serves as best it can. */
bool feed_is_degraded(feed *self);

/* Whether the thread that steps the rooms is stuck, so that no world moves. */
bool feed_is_stalled(feed *self);

/* Gives a gateway's reply: one JSON value, or nothing if `size` is 0. */
void feed_reply(feed *self, control_job *question, const void *json, size_t size);

/* For the gateway, on the feed's thread. `ask` is called there for each CONTROL_ASK_GATEWAYS from
 * any node. Each `question->command.message` gets one feed_reply, before feed_destroy. With a NULL
 * `ask`, as at the start, the feed replies with nothing. */
void feed_attach_gateway(feed *self, void (*ask)(void *context, control_job *question),
                         void *context);

/* For the source. These calls and callbacks are all on the feed's own thread. */

typedef struct channel channel;

typedef struct feed_source {
    /* A room has its first subscriber. On FEED_ACCEPTED, `*room` is passed to the calls below, and
     * the source calls channel_open and sends a keyframe, now or when it can. */
    feed_refusal (*open)(void *source, const room_address *address, channel *out, void **room);

    /* The last subscriber has gone, and the channel with it. */
    void (*close)(void *room);

    /* Appends a keyframe of the last frame sent, for a worker that subscribes late or as a
     * snapshot. It may be called from inside channel_send. */
    void (*write_keyframe)(void *room, buffer *out);

    void (*update)(void *room, const room_update *update);

    /* Carries out a well-formed command, and finishes the job. NULL if it takes none. */
    void (*control)(void *source, control_job *job);
} feed_source;

void feed_attach(feed *self, const feed_source *calls, void *source);

/* Serves the requests that are waiting. A subscription, its first viewer and its end wake the feed.
 * Other joins, leaves and inputs may wait for this call, which a source makes before each step, so
 * that a crowd costs no wake-ups. */
void feed_poll(feed *self);

/* Finishes the job with the reply of this node's gateway as its body. */
void feed_ask_gateway(feed *self, control_job *question);

/* Makes `first` the next id that feed_next_viewer gives. They start at 1. */
void feed_number_viewers_from(feed *self, uint32_t first);

/* The last id that was given, or the one before the first. */
uint32_t feed_last_viewer(feed *self);

void feed_set_degraded(feed *self, bool degraded);

/* Starts an epoch. The next frame must be a keyframe. `scene` stays cached meanwhile. */
void channel_open(channel *self, const void *shared_hello, size_t size, const scene_asset *scene);

/* Sends a keyframe or a delta to every subscriber. See feed_listener for `due_ns`. */
void channel_send(channel *self, const void *frame, size_t size, uint64_t due_ns);

/* Turns every subscriber away. `close` still follows, once they have gone. */
void channel_refuse(channel *self, feed_refusal why);
