/* A worker's viewers, by room, and the writing to them. Those with output wait in a queue, and are
 * written to in short slices, between which the loop reads inputs and takes in newer frames. */
#pragma once

#include <stdint.h>

#include <uv.h>

#include "feed/feed.h"
#include "gateway/workers/connection.h"

typedef struct fanout fanout;

fanout *fanout_create(uv_loop_t *loop, feed *rooms, session_context sessions);

/* The memory goes when the loop next turns. */
void fanout_destroy(fanout *self);

/* Open and close its port on the feed, on the worker's thread. It has viewers only in between. */
void fanout_start(fanout *self);
void fanout_stop(fanout *self);

/* All the time spent in slices. */
uint64_t fanout_writing_ns(const fanout *self);

/* Call at each stage of each socket's closing. The loop deals with all who leave at once in a
 * single turn, which for thousands lasts long, so now and then this writes frames in between. */
void fanout_keep_up(fanout *self);

/* Makes a viewer of a connection whose handshake is done. */
void fanout_add(fanout *self, connection *viewer, const room_address *address);

/* Takes a viewer out of its room, and counts why. Sends nothing. Does nothing to a non-viewer. */
void fanout_remove(fanout *self, connection *viewer, reason why);

/* The same, and begins the closing handshake. `detail` is our own text, or NULL. */
void fanout_disconnect(fanout *self, connection *viewer, reason why, const char *detail);

/* Writes a viewer's output, or its Close. For libwebsockets' writable callback. */
void fanout_write(fanout *self, connection *viewer);

/* Whatever is wrong with what a viewer sends disconnects that viewer alone. */
void fanout_receive(fanout *self, connection *viewer, message_chunk chunk, bool is_binary);
void fanout_receive_pong(fanout *self, connection *viewer);

/* Call about twice a second for each viewer, with `now_ns` by uv_hrtime(). */
void fanout_check_timers(fanout *self, connection *viewer, uint64_t now_ns);
