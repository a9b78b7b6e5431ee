/* One viewer's place in an audience: what it has been sent, and so what it is owed. A seat queues
 * no frames. It is a cursor into the audience's ring, however far behind it falls. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gateway/audience.h"
#include "gateway/chain.h"
#include "gateway/intake.h"

/* Times are by the worker's uv_now(). What each frame reads comes first, to share a cache line. */
typedef struct seat {
    chain turn; /* in one of the fan-out's queues */
    uint64_t turn_ms;
    audience *room;
    uint64_t cursor; /* the next frame to send */
    uint64_t active_until_ms;
    unsigned opening; /* which of the room's hellos it has had */
    uint8_t form;     /* a message_form */
    uint8_t pace;     /* as it was last told */
    uint8_t lane;     /* staggers the batches */
    bool frames_due : 1;
    bool needs_keyframe : 1;
    bool needs_ping : 1;
    bool is_hidden : 1;
    bool is_draining : 1; /* far behind: it gets no frames until it has read those on their way */
    bool has_spoken : 1;
    buffer pings; /* the times of those of its pings that await a pong, as doubles */

    uint32_t id;
    uint32_t index;     /* in the audience's seats */
    uint64_t heard_ms;  /* anything at all from it */
    uint64_t pinged_ms; /* our last WebSocket ping */
    uint64_t synced_ms; /* its last keyframe, or the start of draining */
    intake intake;
} seat;

/* Joins the room, subscribing to it if this is the worker's first viewer there. */
void seat_take(seat *self, struct worker *owner, const room_address *address, message_form form);

/* The audience goes with its last seat. */
void seat_leave(seat *self);

bool seat_is_active(const seat *self, uint64_t now_ms);

/* The next four return whether there is now something to write. */

bool seat_notice_frame(seat *self);

/* Acts on one input, and passes it to the room. */
bool seat_hear_input(seat *self, const input *sent, uint64_t now_ms);

/* A WebSocket pong: the viewer has read all that came before our ping. */
bool seat_hear_pong(seat *self, uint64_t now_ms);

/* Call about twice a second. */
bool seat_tend(seat *self, uint64_t now_ms);

/* Everything that the viewer is owed, for one write, which the caller must then make. The bytes
 * last until the worker's next call. `*size` may be 0. */
const uint8_t *seat_settle(seat *self, uint64_t now_ms, size_t *size);
