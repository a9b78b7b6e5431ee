#include "clients/bot/viewer.h"

#include <assert.h>
#include <math.h>

#include "clients/bot/session.h"

enum { PING_PERIOD_S = 5, JOIN_PATIENCE_S = 15, SILENCE_PATIENCE_S = 30, LEAVE_PATIENCE_S = 2 };

static void forget_stream(viewer *self) {
    if (self->state.layout) {
        stream_free(&self->state);
        layout_free(&self->layout);
        self->state = (stream){0};
    }
    self->following = false;
}

static void take_hello(viewer *self, const uint8_t *json, size_t size, double now_s) {
    hello greeting = {0};
    const char *problem = hello_read(&greeting, json, size);
    if (problem) {
        connection_end(self->socket, ending_failure("bad hello: %s", problem));
        return;
    }
    forget_stream(self);
    if (self->rate == 0) {
        self->ping_due_s = now_s + PING_PERIOD_S;
    }
    self->id = greeting.viewer;
    self->rate = greeting.rate;
    if (self->decodes) {
        self->layout = greeting.layout;
        stream_init(&self->state, &self->layout, self->rate);
    } else {
        layout_free(&greeting.layout);
    }
}

static stream_status follow(viewer *self, const uint8_t *frame, size_t size) {
    if (self->rate == 0) {
        return STREAM_MALFORMED;
    }
    if (!self->following && frame[0] != MESSAGE_KEYFRAME) {
        return STREAM_NO_KEYFRAME;
    }
    if (!self->decodes) {
        return stream_skim(&self->step, self->rate, frame, size);
    }
    stream_status status = stream_read(&self->state, frame, size);
    self->step = self->state.step;
    return status;
}

static void take_frame(viewer *self, const uint8_t *frame, size_t size, double now_s) {
    self->fault = follow(self, frame, size);
    if (self->fault != STREAM_OK) {
        connection_end(self->socket,
                       ending_failure("bad stream: %s", stream_status_name(self->fault)));
        return;
    }
    frame_info info = {.type = frame[0], .first = !self->following, .size = size, .now_s = now_s};
    self->following = true;
    self->listener->frame(self->owner, &info);
}

static void on_message(void *owner, const uint8_t *message, size_t size) {
    viewer *self = owner;
    double now_s = session_now_s();
    pong answer;
    switch (size > 0 ? message[0] : 0) {
    case MESSAGE_HELLO:
        take_hello(self, message + 1, size - 1, now_s);
        break;
    case MESSAGE_KEYFRAME:
    case MESSAGE_DELTA:
    case MESSAGE_CHECKED_DELTA:
        take_frame(self, message, size, now_s);
        break;
    case MESSAGE_PONG:
        if (self->listener->pong && pong_read(&answer, message, size)) {
            self->listener->pong(self->owner, &answer);
        }
        break;
    case MESSAGE_PACE:
        self->pace = size > 1 ? message[1] : self->pace;
        break;
    default:
        break; /* a type that a newer server may send */
    }
    if (self->following && !self->leaving) {
        self->give_up_s = now_s + SILENCE_PATIENCE_S;
    }
}

static void on_ended(void *owner, const ending *why) {
    viewer *self = owner;
    self->socket = NULL;
    forget_stream(self);
    self->listener->ended(self->owner, why);
}

void viewer_open(viewer *self, dialer *via, viewer_options options, const viewer_listener *listener,
                 void *owner, double now_s) {
    static const connection_listener SOCKET_LISTENER = {.message = on_message, .ended = on_ended};
    *self = (viewer){
        .listener = listener,
        .owner = owner,
        .decodes = options.decodes,
        .pace = 1,
        .give_up_s = now_s + JOIN_PATIENCE_S,
        .ping_due_s = INFINITY,
    };
    buffer target = {0};
    address_write_target(&via->server, options.room_number, &target);
    self->socket =
        connection_open(via, buffer_text(&target), options.narrow, &SOCKET_LISTENER, self);
    buffer_free(&target);
}

double viewer_poll(viewer *self, double now_s) {
    if (!self->socket) {
        return INFINITY;
    }
    double give_up_s = self->stalled ? INFINITY : self->give_up_s;
    if (now_s >= give_up_s) {
        connection_end(self->socket,
                       self->following
                           ? ending_failure("the server said nothing for %d s", SILENCE_PATIENCE_S)
                           : ending_failure("no first frame within %d s", JOIN_PATIENCE_S));
        return INFINITY;
    }
    if (now_s >= self->ping_due_s) {
        self->ping_due_s = now_s + PING_PERIOD_S;
        viewer_ping(self, now_s * 1000);
    }
    return fmin(give_up_s, self->ping_due_s);
}

void viewer_send(viewer *self, const input *inputs, size_t count) {
    assert(count <= VIEWER_BATCH_MAX);
    if (!self->socket || count == 0) {
        return;
    }
    buffer message = {0};
    for (const input *next = inputs; next < inputs + count; next++) {
        input_write_binary(next, &message);
        if (next->type == INPUT_VIEWER && next->viewer.hidden != SWITCH_UNCHANGED) {
            self->hidden = next->viewer.hidden == SWITCH_ON;
        }
    }
    connection_send(self->socket, message.bytes, message.size);
    buffer_free(&message);
}

void viewer_ping(viewer *self, double t_ms) {
    input ping = {.type = INPUT_PING, .ping = {t_ms, self->following ? self->step : 0}};
    viewer_send(self, &ping, 1);
}

void viewer_stall(viewer *self, bool stalled, double now_s) {
    self->stalled = stalled;
    self->give_up_s = now_s + SILENCE_PATIENCE_S;
    connection_stall(self->socket, stalled);
}

void viewer_leave(viewer *self, double now_s) {
    if (self->socket && !self->leaving) {
        self->leaving = true;
        self->stalled = false;
        self->give_up_s = now_s + LEAVE_PATIENCE_S;
        connection_close(self->socket);
    }
}
