/* One room's stream as one worker has it: the latest frames in each form, ready for the wire, and a
 * decoder for keyframes and JSON. All of the worker's viewers of that room read from it. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/port.h"
#include "gateway/viewers/frame_ring.h"
#include "protocol/message.h"
#include "protocol/stream.h"

/* A viewer further behind than this skips to a keyframe. */
enum { ROOM_STREAM_MOST_LAG_S = 2 };

typedef struct room_stream {
    const room_address *address;
    subscription *subscription;
    size_t json_viewer_count; /* JSON frames are made only while there are any */

    shared_buffer *shared_hello; /* NULL until the room opens */
    hello hello;
    unsigned hello_count;  /* how many hellos there have been */
    bool is_live;          /* a keyframe has followed the hello */
    uint64_t step, due_ns; /* of the last frame */

    /* Most frames are only passed on, so the decoder catches up when it is needed. */
    stream decoder;
    buffer undecoded;    /* frames, each after its size */
    stream_status fault; /* what it met as it caught up; the next frame reports it */

    uint64_t head;       /* the number that the next frame will have */
    frame_ring rings[2]; /* by message_form */
    buffer keyframes[2]; /* likewise; made when first wanted, and empty again at each frame */
} room_stream;

/* Frees what it holds, not itself. */
void room_stream_free(room_stream *self);

/* Each returns NULL, or why the room cannot be followed. */
const char *room_stream_open(room_stream *self, shared_buffer *shared_hello);
const char *room_stream_add_frame(room_stream *self, const shared_buffer *frame, uint64_t due_ns,
                                  buffer *scratch);

/* The rest need a live room. */

void room_stream_take_snapshot(room_stream *self, const shared_buffer *keyframe);

/* A ready message that gives the whole present state; empty after a fault. */
const buffer *room_stream_keyframe(room_stream *self, message_form form, buffer *scratch);

/* The ready messages from `cursor` on; NULL if that is too far behind. */
const uint8_t *room_stream_since(const room_stream *self, message_form form, uint64_t cursor,
                                 size_t *size);

/* The room's clock at `now_ns`, by uv_hrtime(). */
double room_stream_time_s(const room_stream *self, uint64_t now_ns);
