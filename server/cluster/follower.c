#include "cluster/follower.h"

#include <string.h>

#include "base/json.h"

/* How fast the offset may grow, in parts of the time that passes: faster than two clocks drift
 * apart, and too slow to see. */
enum { CREEP_ONE_IN = 2000 };

void follower_free(follower *self) {
    if (self->is_open) {
        stream_free(&self->stream);
        layout_free(&self->hello.layout);
        buffer_free(&self->keyframe);
    }
    *self = (follower){0};
}

bool scene_address_read(span text, char address[SCENE_ADDRESS_SIZE]) {
    static const char SHAPE[] = "assets/scene-################.json";
    if (text.size != strlen(SHAPE)) {
        return false;
    }
    for (size_t i = 0; i < text.size; i++) {
        char each = (char)text.bytes[i];
        if (SHAPE[i] == '#' ? !each || !strchr("0123456789abcdef", each) : each != SHAPE[i]) {
            return false;
        }
        address[i] = each;
    }
    address[text.size] = 0;
    return true;
}

bool opening_read_scene(const packet *opening, char address[SCENE_ADDRESS_SIZE]) {
    cJSON *tree = json_parse(opening->head.bytes, opening->head.size);
    const char *named = json_text(tree, "scene");
    bool is_read =
        named && scene_address_read((span){(const uint8_t *)named, strlen(named)}, address);
    cJSON_Delete(tree);
    return is_read;
}

/* Delay only ever adds to a frame's arrival, so the least offset is the truest, and jitter leaves
 * no trace in the times that viewers set their clocks by. The arithmetic wraps on purpose. */
static void take_time(follower *self, const packet *frame, uint64_t arrived_ns, bool is_first) {
    uint64_t seen_ns = arrived_ns - frame->late_ns - frame->due_ns;
    uint64_t most_ns = self->offset_ns + 1000000000 / CREEP_ONE_IN / self->hello.rate;
    self->offset_ns = is_first || (int64_t)(seen_ns - most_ns) < 0 ? seen_ns : most_ns;
    self->due_ns = frame->due_ns + self->offset_ns;
}

bool follower_open(follower *self, const packet *opening, uint64_t arrived_ns) {
    hello greeting;
    if (hello_read(&greeting, opening->head.bytes, opening->head.size)) {
        return false;
    }
    stream decoder;
    stream_init(&decoder, &greeting.layout, greeting.rate);
    if (greeting.epoch != opening->epoch ||
        stream_read(&decoder, opening->body.bytes, opening->body.size) != STREAM_OK) {
        stream_free(&decoder);
        layout_free(&greeting.layout);
        return false;
    }
    bool is_first = !self->is_open || self->hello.epoch != greeting.epoch;
    uint64_t offset_ns = self->offset_ns;
    follower_free(self);
    *self = (follower){true, true, greeting, decoder, .offset_ns = offset_ns};
    self->stream.layout = &self->hello.layout;
    buffer_add(&self->keyframe, opening->body.bytes, opening->body.size);
    take_time(self, opening, arrived_ns, is_first);
    return true;
}

/* A decoder that fails is left with no state, and a newcomer may want a picture at any time. So a
 * gap is found without it, and after a damaged frame it goes back to the last opening. */
static bool apply(follower *self, span frame) {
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

bool follower_advance(follower *self, const packet *frame, uint64_t arrived_ns) {
    self->is_in_step =
        self->is_in_step && frame->epoch == self->hello.epoch && apply(self, frame->body);
    if (self->is_in_step) {
        take_time(self, frame, arrived_ns, false);
    }
    return self->is_in_step;
}
