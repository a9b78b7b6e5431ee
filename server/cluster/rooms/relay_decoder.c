#include "cluster/rooms/relay_decoder.h"

#include <string.h>

#include "base/json.h"

/* How fast the offset may grow, in parts of the time that passes: faster than two clocks drift
 * apart, and too slow to see. */
enum { CREEP_ONE_IN = 2000 };

void relay_decoder_free(relay_decoder *self) {
    if (self->is_open) {
        stream_free(&self->stream);
        layout_free(&self->hello.layout);
        buffer_free(&self->keyframe);
    }
    *self = (relay_decoder){0};
}

bool snapshot_read_scene(const packet *snapshot, char address[SCENE_ADDRESS_SIZE]) {
    cJSON *tree = json_parse(snapshot->head.bytes, snapshot->head.size);
    const char *named = json_text(tree, "scene");
    bool is_read = named && scene_address_read(named, strlen(named), address);
    cJSON_Delete(tree);
    return is_read;
}

/* Delay only ever adds to a frame's arrival, so the least offset is the truest, and jitter leaves
 * no trace in the times that viewers set their clocks by. The arithmetic wraps on purpose. */
static void take_time(relay_decoder *self, const packet *frame, uint64_t arrived_ns,
                      bool is_first) {
    uint64_t seen_ns = arrived_ns - frame->late_ns - frame->due_ns;
    uint64_t most_ns = self->offset_ns + 1000000000 / CREEP_ONE_IN / self->hello.rate;
    self->offset_ns = is_first || (int64_t)(seen_ns - most_ns) < 0 ? seen_ns : most_ns;
    self->due_ns = frame->due_ns + self->offset_ns;
}

bool relay_decoder_open(relay_decoder *self, const packet *snapshot, uint64_t arrived_ns) {
    hello shared_hello;
    if (hello_read(&shared_hello, snapshot->head.bytes, snapshot->head.size)) {
        return false;
    }
    stream decoder;
    stream_init(&decoder, &shared_hello.layout, shared_hello.rate);
    if (shared_hello.epoch != snapshot->epoch ||
        stream_read(&decoder, snapshot->body.bytes, snapshot->body.size) != STREAM_OK) {
        stream_free(&decoder);
        layout_free(&shared_hello.layout);
        return false;
    }
    bool is_first = !self->is_open || self->hello.epoch != shared_hello.epoch;
    uint64_t offset_ns = self->offset_ns;
    relay_decoder_free(self);
    *self = (relay_decoder){true, true, shared_hello, decoder, .offset_ns = offset_ns};
    self->stream.layout = &self->hello.layout;
    buffer_add(&self->keyframe, snapshot->body.bytes, snapshot->body.size);
    take_time(self, snapshot, arrived_ns, is_first);
    return true;
}

/* A decoder that fails is left with no state, and a newcomer may want a picture at any time. So a
 * gap is found without it, and after a damaged frame it goes back to the last snapshot. */
static bool apply(relay_decoder *self, span frame) {
    uint64_t step = self->stream.step;
    if (stream_skim(&step, self->hello.rate, frame.bytes, frame.size) != STREAM_OK) {
        return false;
    }
    if (stream_read(&self->stream, frame.bytes, frame.size) != STREAM_OK) {
        stream_read(&self->stream, self->keyframe.bytes, self->keyframe.size);
        return false;
    }
    return true;
}

bool relay_decoder_advance(relay_decoder *self, const packet *frame, uint64_t arrived_ns) {
    self->is_in_step =
        self->is_in_step && frame->epoch == self->hello.epoch && apply(self, frame->body);
    if (self->is_in_step) {
        take_time(self, frame, arrived_ns, false);
    }
    return self->is_in_step;
}
