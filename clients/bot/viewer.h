/* One viewer of a room, on the binary subprotocol. It follows the stream, pings, and gives up on a
 * server that says nothing. Any fault in the stream ends it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "clients/bot/socket/connection.h"
#include "protocol/input.h"
#include "protocol/message.h"
#include "protocol/stream.h"

enum {
    VIEWER_BATCH_MAX = 16,      /* inputs in one message */
    VIEWER_MESSAGE_GAP_MS = 10, /* messages this far apart stay under a server's default limit */
};

typedef struct frame_info {
    message_type type; /* a keyframe, or a delta of either kind */
    bool first;        /* since the last hello, so that earlier steps and layouts mean nothing */
    size_t size;
    double now_s;
} frame_info;

typedef struct viewer_listener {
    void (*frame)(void *owner, const frame_info *info);
    void (*pong)(void *owner, const pong *answer); /* may be NULL */
    void (*ended)(void *owner, const ending *why); /* always; the viewer may then be opened again */
} viewer_listener;

typedef struct viewer_options {
    unsigned room_number; /* see address_write_target */
    bool decodes; /* keeps the state and checks it; otherwise it only follows the steps, for gaps */
    bool narrow;  /* see connection_open */
} viewer_options;

typedef struct viewer {
    connection *socket; /* NULL before viewer_open, and once it has ended */
    const viewer_listener *listener;
    void *owner;
    bool decodes;

    uint32_t id;
    unsigned rate; /* 0 until the first hello */
    unsigned pace;
    bool following; /* it has had a keyframe since the last hello */
    bool hidden, stalled, leaving;
    stream_status fault; /* why it ended, if the stream was to blame */
    uint64_t step;
    double give_up_s, ping_due_s;

    layout layout; /* these two are empty unless it decodes */
    stream state;
} viewer;

/* `self` must stay where it is until it has ended. */
void viewer_open(viewer *self, dialer *via, viewer_options options, const viewer_listener *listener,
                 void *owner, double now_s);

/* Pings and times out. Returns when it next wants to be called; sooner does no harm. */
double viewer_poll(viewer *self, double now_s);

/* Sends up to VIEWER_BATCH_MAX inputs in one message. */
void viewer_send(viewer *self, const input *inputs, size_t count);

/* Reports the step that it has reached. The pong will carry `t_ms`. */
void viewer_ping(viewer *self, double t_ms);

/* Stops or resumes reading. */
void viewer_stall(viewer *self, bool stalled, double now_s);

/* Closes politely. Go on polling it until it has ended. */
void viewer_leave(viewer *self, double now_s);
