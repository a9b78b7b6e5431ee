/* One room as one worker sees it: a decoder that follows the stream, the latest frames in each
 * form, and the seats of those who watch. Nothing here is done for each viewer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "feed/port.h"
#include "gateway/lookup.h"
#include "gateway/ring.h"
#include "protocol/message.h"
#include "protocol/stream.h"

/* A viewer further behind than this skips to a keyframe. */
enum { AUDIENCE_MOST_LAG_S = 2 };

struct seat;
struct worker;

typedef struct audience {
    lookup_entry entry;
    room_address address;
    struct worker *worker;
    subscription *subscription;

    struct seat **seats;
    size_t seat_count, seat_capacity;
    size_t json_seat_count;
    unsigned next_lane;

    shared_buffer *shared_hello; /* NULL until the room opens */
    hello hello;
    unsigned openings; /* how many hellos there have been */
    stream decoder;    /* once it has started, the room is live */
    uint64_t due_ns;   /* of the last frame */

    uint64_t head;       /* the number that the next frame will have */
    ring rings[2];       /* by message_form */
    buffer keyframes[2]; /* likewise; made when first wanted, and empty again at each frame */
} audience;

/* Frees what it holds, not itself. */
void audience_free(audience *self);

/* Each returns NULL, or why the room cannot be followed. */
const char *audience_open(audience *self, shared_buffer *shared_hello);
const char *audience_follow(audience *self, const shared_buffer *frame, uint64_t due_ns,
                            buffer *scratch);

/* The rest need a live room. */

/* A ready message that gives the whole present state. */
const buffer *audience_keyframe(audience *self, message_form form, buffer *scratch);

/* The ready messages from `cursor` on; NULL if that is too far behind. */
const uint8_t *audience_since(const audience *self, message_form form, uint64_t cursor,
                              size_t *size);

/* The room's clock at `now_ns`, by uv_hrtime(). */
double audience_time_s(const audience *self, uint64_t now_ns);
