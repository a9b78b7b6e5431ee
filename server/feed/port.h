/* A gateway worker's end of the feed. Every call and callback is on that worker's thread. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "base/shared_buffer.h"
#include "feed/feed.h"
#include "protocol/input.h"

typedef struct feed_port feed_port;
typedef struct subscription subscription;

/* A subscription hears `opened`, then a keyframe, then deltas. `opened` may come again, and a
 * keyframe may come in place of any delta. Shared buffers are borrowed: hold one to keep it. */
typedef struct feed_listener {
    /* `shared_hello` is what hello_write wrote. */
    void (*opened)(void *subscriber, shared_buffer *shared_hello);

    /* `due_ns` is when, by uv_hrtime(), the room's clock stood at this frame's step. */
    void (*frame)(void *subscriber, shared_buffer *frame, uint64_t due_ns);

    /* Now and then, a keyframe of the frame that it has just heard. It is no frame of the stream,
     * but lets a subscriber forget the earlier ones without ever decoding them. */
    void (*snapshot)(void *subscriber, shared_buffer *keyframe);

    /* Nothing more will come. The subscriber still unsubscribes. */
    void (*refused)(void *subscriber, feed_refusal why);
} feed_listener;

feed_port *feed_port_open(feed *from, uv_loop_t *loop, const feed_listener *listener);

/* Unsubscribe from everything first. The memory goes when both loops have turned. */
void feed_port_close(feed_port *self);

/* Delivers now what the loop would when it next turns. Not from inside a listener's callback. */
void feed_port_poll(feed_port *self);

/* At most one subscription for each address on a port. */
subscription *feed_subscribe(feed_port *self, const room_address *address, void *subscriber);

/* Every viewer that joined must have left. No callback follows; allowed inside a callback. */
void feed_unsubscribe(subscription *self);

/* These reach the source in order. Pings are the gateway's to answer, and are not sent on. */
void feed_join(subscription *self, uint32_t viewer);
void feed_input(subscription *self, uint32_t viewer, const input *sent);
void feed_leave(subscription *self, uint32_t viewer);
