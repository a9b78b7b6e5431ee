/* One viewer's side of the protocol: what it has sent, and what to write to it next. A session
 * knows no socket and queues no frames. It is a cursor into its room's ring, however far behind it
 * is. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "gateway/limits/limiter.h"
#include "gateway/limits/message_assembler.h"
#include "gateway/limits/planting_log.h"
#include "gateway/metrics/counters.h"
#include "gateway/viewers/pacer.h"
#include "gateway/viewers/room_stream.h"

/* What the sessions of one thread share. */
typedef struct session_context {
    const gateway_settings *settings;
    limiter *limiter;
    planting_log *plantings;
    counters *counters;
    const pacer *pacer;
    buffer scratch, output;
} session_context;

/* Times are by the worker's uv_now(). What each frame reads comes first, to share a cache line. */
typedef struct session {
    room_stream *room;
    uint64_t cursor; /* the next frame to send */
    uint64_t active_until_ms;
    unsigned hello_count; /* the room's, when this viewer was last sent a hello */
    uint8_t form;         /* a message_form */
    uint8_t pace;         /* as it was last told */
    uint8_t batch_offset; /* staggers the batches */
    bool frames_due : 1;
    bool needs_keyframe : 1;
    bool needs_ping : 1;
    bool is_hidden : 1;
    bool is_draining : 1; /* far behind: it gets no frames until it has read those on their way */
    bool has_sent_input : 1;
    buffer pings; /* the times of those of its pings that await a pong, as doubles */

    uint32_t id;
    const permit *permit;
    uint64_t joined_ms;
    uint64_t received_ms;       /* anything at all from it */
    uint64_t pinged_ms;         /* our last WebSocket ping */
    uint64_t synced_ms;         /* its last keyframe, or the start of draining */
    uint64_t planting_until_ms; /* until when its plantings have been paid for */
    message_assembler assembler;
} session;

/* What to do after receiving something. */
typedef struct session_result {
    reason close_reason; /* REASON_NONE to go on */
    const char *detail;
    bool has_output;
} session_result;

/* Joins the room. Set `room`, `id`, `permit`, `form` and `batch_offset` first, and zero the rest.
 */
void session_start(session *self, const session_context *context, uint64_t now_ms);
void session_end(session *self, const session_context *context);

static inline bool session_is_active(const session *self, uint64_t now_ms) {
    return now_ms < self->active_until_ms;
}

/* Or has tried to. */
static inline bool session_has_planted(const session *self) {
    return self->planting_until_ms != 0;
}

/* Part of a message. The inputs in a whole one are passed to the room. */
session_result session_receive(session *self, const session_context *context, message_chunk chunk,
                               bool is_binary, uint64_t now_ms);

/* A WebSocket pong: the viewer has read all that came before our ping. */
session_result session_receive_pong(session *self, const session_context *context, uint64_t now_ms);

/* The room has a new frame. Returns whether there is now something to write. */
bool session_on_frame(session *self);

/* Call about twice a second, with `now_ns` by uv_hrtime(). Returns the same. */
bool session_check_timers(session *self, const session_context *context, uint64_t now_ms,
                          uint64_t now_ns);

/* Frames and replies not yet written to this viewer, for one write, which the caller must then
 * make. The bytes last until the next call with this context. `*size` may be 0. */
const uint8_t *session_take_output(session *self, session_context *context, uint64_t now_ms,
                                   size_t *size);
