#include "gateway/viewers/room_stream.h"

#include "gateway/viewers/websocket_frame.h"

static const double NS_PER_S = 1e9;
enum { SIZE_BYTES = 4 };

static void forget_epoch(room_stream *self) {
    stream_free(&self->decoder);
    layout_free(&self->hello.layout);
    shared_buffer_drop(self->shared_hello);
    self->decoder = (stream){0};
    self->hello = (hello){0};
    self->shared_hello = NULL;
    self->is_live = false;
    self->fault = STREAM_OK;
    buffer_free(&self->undecoded);
}

void room_stream_free(room_stream *self) {
    forget_epoch(self);
    for (message_form form = FORM_BINARY; form <= FORM_JSON; form++) {
        frame_ring_free(&self->rings[form]);
        buffer_free(&self->keyframes[form]);
    }
}

const char *room_stream_open(room_stream *self, shared_buffer *shared_hello) {
    forget_epoch(self);
    const char *problem = hello_read(&self->hello, shared_hello->bytes, shared_hello->size);
    if (problem) {
        return problem;
    }
    self->shared_hello = shared_buffer_hold(shared_hello);
    self->hello_count++;
    stream_init(&self->decoder, &self->hello.layout, self->hello.rate);
    return NULL;
}

static size_t most_lag_frames(const room_stream *self) {
    return ROOM_STREAM_MOST_LAG_S * self->hello.rate;
}

static void put_off_decoding(room_stream *self, const shared_buffer *frame) {
    if (frame->bytes[0] == MESSAGE_KEYFRAME) {
        buffer_clear(&self->undecoded);
    }
    buffer_add_unsigned(&self->undecoded, frame->size, SIZE_BYTES);
    buffer_add(&self->undecoded, frame->bytes, frame->size);
}

/* Returns whether the decoder now has the present state. */
static bool decode(room_stream *self) {
    const uint8_t *bytes = self->undecoded.bytes;
    for (size_t at = 0; at < self->undecoded.size && self->fault == STREAM_OK;) {
        size_t size = bytes_read_unsigned(bytes + at, SIZE_BYTES);
        self->fault = stream_read(&self->decoder, bytes + at + SIZE_BYTES, size);
        at += SIZE_BYTES + size;
    }
    buffer_clear(&self->undecoded);
    return self->fault == STREAM_OK;
}

void room_stream_take_snapshot(room_stream *self, const shared_buffer *keyframe) {
    if (self->undecoded.size > 0) {
        put_off_decoding(self, keyframe);
    }
}

const char *room_stream_add_frame(room_stream *self, const shared_buffer *frame, uint64_t due_ns,
                                  buffer *scratch) {
    if (!self->shared_hello) {
        return "a frame came before hello";
    }
    bool is_keyframe = frame->bytes[0] == MESSAGE_KEYFRAME;
    stream_status status = self->is_live || is_keyframe ? stream_skim(&self->step, self->hello.rate,
                                                                      frame->bytes, frame->size)
                                                        : STREAM_NO_KEYFRAME;
    if (status != STREAM_OK) {
        return stream_status_name(status);
    }
    put_off_decoding(self, frame);
    if (is_keyframe || self->json_viewer_count) { /* a keyframe shows that it goes with the hello */
        decode(self);
    }
    if (self->fault != STREAM_OK) {
        return stream_status_name(self->fault);
    }
    self->is_live = true;
    size_t keep = most_lag_frames(self);
    frame_ring_add(&self->rings[FORM_BINARY], self->head, FORM_BINARY, frame->bytes, frame->size,
                   keep);
    if (self->json_viewer_count) {
        buffer_clear(scratch);
        stream_write_json(&self->decoder, scratch);
        frame_ring_add(&self->rings[FORM_JSON], self->head, FORM_JSON, scratch->bytes,
                       scratch->size, keep);
    } else if (self->rings[FORM_JSON].count) {
        frame_ring_free(&self->rings[FORM_JSON]);
    }
    buffer_clear(&self->keyframes[FORM_BINARY]);
    buffer_clear(&self->keyframes[FORM_JSON]);
    self->head++;
    self->due_ns = due_ns;
    return NULL;
}

const buffer *room_stream_keyframe(room_stream *self, message_form form, buffer *scratch) {
    buffer *keyframe = &self->keyframes[form];
    if (keyframe->size == 0 && decode(self)) {
        buffer_clear(scratch);
        if (form == FORM_JSON) {
            stream_write_json(&self->decoder, scratch);
        } else {
            stream_write_keyframe(&self->decoder, scratch);
        }
        websocket_add_message(keyframe, form, scratch->bytes, scratch->size);
    }
    return keyframe;
}

const uint8_t *room_stream_since(const room_stream *self, message_form form, uint64_t cursor,
                                 size_t *size) {
    if (self->head - cursor > most_lag_frames(self)) {
        return NULL;
    }
    return frame_ring_since(&self->rings[form], cursor, size);
}

double room_stream_time_s(const room_stream *self, uint64_t now_ns) {
    double since_s = (double)(int64_t)(now_ns - self->due_ns) / NS_PER_S;
    return (double)self->step / STEPS_PER_SECOND + since_s;
}
