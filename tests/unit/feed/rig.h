/* A feed between a source and subscribers that only count. Its source runs any room but those of
 * the scene "unknown", and each frame is the number of the frames before it. */
#pragma once

#include "feed/port.h"

typedef struct test_room {
    channel *channel; /* NULL while it is closed */
    uint64_t frame;
    unsigned openings, joins, inputs, leaves;
} test_room;

/* It has the rooms "a" and "b". */
typedef struct rig {
    uv_loop_t loop;
    feed *feed;
    scene_asset scene;
    unsigned own_scene_holds; /* before the feed took any */
    test_room rooms[2];
} rig;

void rig_open(rig *self);

/* Fails if a room is still open, or anything is left on the loop. */
void rig_close(rig *self);

/* Lets messages go there and back, for ports that share the feed's loop. */
void rig_settle(rig *self);

/* Sends the next frame of every open room. */
void rig_advance(rig *self);

typedef struct subscriber {
    subscription *subscription; /* NULL once it has left */
    unsigned hellos, frames, snapshots, gaps, refusals;
    unsigned leaves_after; /* so many frames, from inside the callback; 0 to stay */
    uint64_t frame;
    feed_refusal refusal;
} subscriber;

feed_port *rig_open_port(rig *self, uv_loop_t *loop);
void subscriber_start(subscriber *self, feed_port *port, const char *scene, const char *room);
void subscriber_leave(subscriber *self);
